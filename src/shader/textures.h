// The operands of the operations on textures, and the verifier's rules for them.
#pragma once

#include "core/textures.h"
#include "shader/module.h"

#include <span>

namespace unpoint::shader {

inline bool isHandle(const Variable &variable) {
  return variable.space == Space::Texture || variable.space == Space::Sampler;
}

/// Whether barriers must order its accesses.
inline bool isSharedTexture(const Variable &variable) { return variable.space == Space::Texture && variable.coherent; }

/// Whether `immediate` is an axis or a channel.
inline bool picksPart(Op op) { return op == Op::TextureSize || op == Op::Gather; }

/// An instruction's operands by their meaning. Those that it lacks are empty. A bias counts as a level.
struct TextureOperands {
  using Values = std::span<const ValueId>;
  Values coordinates, layer, level, reference, alongX, alongY, texel, offset;
};
TextureOperands splitOperands(const Instruction &instruction, const TextureType &type);

/// The type of the variable for such a texture.
Type texelTypeOf(TexelKind kind);

/// What an operation on a texture gives; nothing if it gives no value or is unsound.
std::optional<Type> impliedByTexture(const Module &module, const Instruction &instruction);

/// These throw `BrokenRule`.
void checkHandle(const Module &module, const Variable &variable);
void checkTextureOperands(const Module &module, const Function &function, const Instruction &instruction);

} // namespace unpoint::shader
