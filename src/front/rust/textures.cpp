#include "front/rust/textures.h"

#include "core/textures.h"
#include "ir/calls.h"

#include <llvm/ADT/APInt.h>

using namespace llvm;

namespace unpoint::front::rust {
namespace {

bool isInTextureModule(const DIType &type) {
  const DIScope *module = type.getScope();
  return module && module->getName() == "texture" && module->getScope() && module->getScope()->getName() == "unpoint";
}

/// From the parameters of `Texture<f32, 2, 0, 0>`, as guest/rust/unpoint/src/texture.rs numbers them.
std::optional<TextureType> textureWith(StringRef list) {
  constexpr std::pair<StringLiteral, TexelKind> kinds[] = {{"f32", TexelKind::Float},
                                                           {"i32", TexelKind::Signed},
                                                           {"u32", TexelKind::Unsigned},
                                                           {"unpoint::texture::Depth", TexelKind::Depth}};
  constexpr unsigned multisampled = static_cast<unsigned>(Dimension::CubeArray) + 1;
  SmallVector<StringRef> parameters;
  list.split(parameters, ", ");
  unsigned shape = 0;
  unsigned use = 0;
  APInt letters;
  if (parameters.size() != 4 || parameters[1].getAsInteger(10, shape) || parameters[2].getAsInteger(10, use) ||
      parameters[3].getAsInteger(10, letters) || shape > multisampled ||
      use > static_cast<unsigned>(TextureType::Use::ReadWrite))
    return std::nullopt;
  std::string format;
  for (; !letters.isZero(); letters.lshrInPlace(std::min(8U, letters.getBitWidth())))
    format += static_cast<char>(letters.getLoBits(std::min(8U, letters.getBitWidth())).getZExtValue());
  const auto *kind = std::ranges::find(kinds, parameters[0], &std::pair<StringLiteral, TexelKind>::first);
  if (kind == std::end(kinds) || (!format.empty() && !formatNamed(format))) return std::nullopt;
  const TextureType type{shape == multisampled ? Dimension::D2 : static_cast<Dimension>(shape),
                         static_cast<TextureType::Use>(use), kind->second, formatNamed(format), shape == multisampled};
  return type.isMultisampled && isStorage(type) ? std::nullopt : std::optional(type);
}

} // namespace

std::string describeHandle(const DIType &type, Argument &argument) {
  StringRef name = type.getName();
  if (!isInTextureModule(type)) return {};
  if (name == "Sampler") argument.form = SamplerArgument();
  if (!name.consume_front("Texture<") || !name.consume_back(">")) return {};
  const std::optional<TextureType> texture = textureWith(name);
  if (!texture) return "a texture has a texel type, shape, use or format that does not exist";
  argument.form = TextureArgument{*texture};
  return {};
}

void leaveDepthsOpen(Unit &unit) {
  Function *mark = unit.module->getFunction("unpoint_compares_with_floats");
  if (!mark) return;
  for (CallInst *call : ir::callsOf(*mark)) call->eraseFromParent();
  for (Candidate &candidate : unit.candidates)
    for (Argument &argument : candidate.kernel.signature.arguments) {
      auto *texture = std::get_if<TextureArgument>(&argument.form);
      if (!texture) continue;
      TextureType &type = texture->type;
      if (type.kind == TexelKind::Float && !isStorage(type) && axesOf(type.dimension) == 2) type.kind.reset();
    }
}

} // namespace unpoint::front::rust
