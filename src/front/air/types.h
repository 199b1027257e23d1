// Metal's data types, which AIR gives by name.
#pragma once

#include "front/air/metadata.h"

namespace unpoint::front::air {

/// The numbers in a scalar, vector or matrix type, such as `packed_half3`. Empty for any other name.
std::vector<Field> fieldsOf(llvm::StringRef type);

/// What a buffer's pointer or reference leads to.
DataType elementOf(const Parameter &buffer);

/// From a name such as `texture2d_array<half, write>`.
TextureType textureTypeOf(llvm::StringRef type);

} // namespace unpoint::front::air
