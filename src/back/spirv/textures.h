#pragma once

#include "back/spirv/operations.h"

#include <set>

namespace unpoint::back::spirv {

/// Those that the module's textures need. All but arrays of cubes are there on every Vulkan device.
std::set<spv::Capability> textureCapabilities(const shader::Module &module);

/// The type of a texture or sampler.
Word handleType(const shader::Module &module, const shader::Variable &variable, Declarations &declarations,
                Assembler &assembler);

/// Writes an operation on a texture. Returns its result, if it has one.
Word writeTextureOperation(EntryContext &context, const shader::Function &function,
                           const shader::Instruction &instruction, OperationWriter &values);

} // namespace unpoint::back::spirv
