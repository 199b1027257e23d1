#include "driver/texture_reflection.h"

#include "core/word_textures.h"

namespace unpoint::driver {
namespace {

using Json = llvm::json::OStream;

template <class Enum>
void writeOneOf(Json &json, llvm::StringRef key, Enum value, std::initializer_list<const char *> names) {
  json.attribute(key, names.begin()[static_cast<size_t>(value)]);
}

void writeName(Json &json, llvm::StringRef key, auto value) { json.attribute(key, std::string(nameOf(value))); }

} // namespace

void writeTextureType(Json &json, const TextureType &type) {
  writeName(json, "shape", type.dimension);
  writeName(json, "access", type.use);
  if (type.format) writeName(json, "format", *type.format);
  if (type.isMultisampled) json.attribute("multisampled", true);
  if (type.attachment) json.attribute("attachment", *type.attachment);
}

void writeTextureBinding(Json &json, const TexturePlacement &texture, const LanguageTraits &language) {
  writeName(json, "dimension", texture.boundDimension);
  if (wordsPerTexel(texture.type, language)) writeName(json, "packs", *texture.type.format);
  const TexelKind kind = storedTypeOf(texture.type, language).kind.value_or(TexelKind::Float);
  if (kind == TexelKind::Float && !texture.isFiltered)
    json.attribute("sample_type", "unfilterable-float");
  else
    writeName(json, "sample_type", kind);
}

void writeSamplerKind(Json &json, SamplerKind kind) {
  writeOneOf(json, "sampler_type", kind, {"filtering", "non-filtering", "comparison"});
}

void writeSamplerState(Json &json, const SamplerState &state) {
  writeSamplerKind(json, samplerKindOf(state));
  json.attributeArray("address", [&] {
    constexpr const char *names[] = {"clamp-to-edge", "repeat", "mirror-repeat", "clamp-to-border"};
    for (const SamplerState::Address mode : state.address) json.value(names[static_cast<size_t>(mode)]);
  });
  if (llvm::is_contained(state.address, SamplerState::Address::Border))
    writeOneOf(json, "border", state.border, {"transparent", "black", "white"});
  writeOneOf(json, "mag_filter", state.magnify, {"nearest", "linear"});
  writeOneOf(json, "min_filter", state.minify, {"nearest", "linear"});
  writeOneOf(json, "mipmap_filter", state.mipmap, {"nearest", "nearest", "linear"});
  json.attribute("min_level", state.minLevel);
  json.attribute("max_level", state.maxLevel);
  json.attribute("anisotropy", state.anisotropy);
  if (state.compare != SamplerState::Compare::None)
    writeOneOf(json, "compare", state.compare,
               {"", "never", "less", "equal", "less-equal", "greater", "not-equal", "greater-equal", "always"});
}

} // namespace unpoint::driver
