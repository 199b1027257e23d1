#include "core/word_textures.h"

namespace unpoint {

uint32_t wordsPerTexel(const TextureType &type, const LanguageTraits &language) {
  // The rows of a buffer have a fixed width.
  const bool suits = type.use == TextureType::Use::ReadWrite && type.dimension != Dimension::Buffer;
  return !language.updatesAnyFormat && suits && type.format->channels > 1 ? texelBytes(*type.format) / 4 : 0;
}

TextureType storedTypeOf(TextureType type, const LanguageTraits &language) {
  if (!wordsPerTexel(type, language)) return type;
  type.kind = TexelKind::Unsigned;
  type.format = {.channels = 1, .number = TexelFormat::Number::Unsigned};
  return type;
}

} // namespace unpoint
