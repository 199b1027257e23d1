// Single arguments of an entry point: buffers, and the buffers that they point to.
#pragma once

#include "front/air/metadata.h"

namespace unpoint::front::air {

/// Never of the kind `Value`. `type` is the parameter's, or null for a member of an argument buffer.
Argument argumentFor(const Parameter &description, const llvm::Type *type);

/// Appends a buffer for each pointer that the argument buffers hold. There is one description for each argument.
void addPointees(std::vector<Argument> &arguments, llvm::ArrayRef<Parameter> descriptions);

/// Whether the code may read past an object of `size` bytes, or lets its address out of sight. C++ forbids it, but on
/// Metal a reference can serve as the start of an array.
bool reachesBeyond(const llvm::Argument &parameter, uint32_t size);

} // namespace unpoint::front::air
