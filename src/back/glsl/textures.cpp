#include "back/glsl/textures.h"

#include "back/text/literals.h"
#include "core/stages.h"
#include "shader/stages.h"
#include "shader/walk.h"

namespace unpoint::back::glsl {
namespace {

using namespace text;

std::string floats(const std::vector<std::string> &lanes) { return vectorOf("vec", lanes); }
std::string integers(const std::vector<std::string> &lanes) {
  return lanes.size() == 1 ? callWith("int", lanes) : vectorOf("ivec", lanes);
}

std::string extent(const TextureAccess &access, uint32_t lane) {
  const std::string level = access.level.empty() ? "0" : integers({access.level});
  const std::string all = isStorage(access.type)
                              ? callWith("imageSize", {access.texture})
                              : callWith("textureSize", {access.texture, access.type.isMultisampled ? "" : level});
  return callWith("uint", {access.type.dimension == Dimension::D1 ? all : concat(all, '.', "xyz"[lane])});
}

std::string extentFromFirstLevel(TextureAccess access) {
  const std::string level = std::exchange(access.level, {});
  std::string first = extent(access, access.part);
  if (level.empty() || level == wordLiteral(0) || access.type.isMultisampled) return first;
  return concat("max(", first, " >> (", level, "), 1u)");
}

std::string firstIfDepth(const TextureAccess &access, const std::string &texel) {
  return access.isDepth() ? concat(texel, ".x") : texel;
}

std::string combinedType(const TextureType &type, bool compares) {
  return concat("sampler", shapeName(type), compares ? "Shadow" : "");
}

bool isCompared(const Module &module, VariableId texture) {
  bool compares = false;
  for (const FunctionId id : module.functions.ids()) {
    const Function &function = module.functions[id];
    forEachInstruction(function, [&](ValueId value) {
      compares |= function.values[value].variable == texture && comparesDepth(function.values[value].op);
    });
  }
  return compares;
}

std::string spellSampling(const TextureAccess &access, Stage stage, const Dialect &dialect) {
  const Dimension dimension = access.type.dimension;
  const std::string pair = dialect.hasBindingPoints ? access.texture
                                                    : callWith(combinedType(access.type, comparesDepth(access.op)),
                                                               {access.texture, access.sampler});
  std::vector<std::string> lanes = withLayer(access, "float");
  const auto sample = [&](std::string_view name, const std::string &last, const std::string &afterOffset = {}) {
    return callWith(concat(name, access.offset.empty() ? "" : "Offset"),
                    {pair, floats(lanes), last, vectorOf("ivec", access.offset), afterOffset});
  };
  switch (access.op) {
  case Op::SampleLevel: return firstIfDepth(access, sample("textureLod", access.level));
  case Op::Sample:
  case Op::SampleBias: return firstIfDepth(access, sample("texture", {}, access.level));
  case Op::SampleGradient: return sample("textureGrad", join({floats(access.alongX), floats(access.alongY)}));
  case Op::Gather: return sample("textureGather", {}, concat(access.part));
  case Op::GatherCompare: return sample("textureGather", access.reference);
  default: break;
  }
  // Without an extension, only a 2D comparison takes a level. The others take gradients, except an array of cubes,
  // where `texture` means level 0 outside a fragment stage.
  const bool isImplicit = access.op == Op::SampleCompareImplicit;
  if (dimension == Dimension::CubeArray && !isImplicit && abilitiesOf(stage).hasQuads)
    return sample("textureLod", access.reference, "0.0");
  if (dimension == Dimension::CubeArray) return sample("texture", access.reference);
  lanes.push_back(access.reference);
  if (isImplicit && isArray(dimension) && !access.offset.empty() && !dialect.hasShadowArrayOffsets) {
    const std::string at = floats(access.coordinates);
    return sample("textureGrad", join({callWith("dFdx", {at}), callWith("dFdy", {at})}));
  }
  if (isImplicit) return sample("texture", {});
  if (dimension == Dimension::D2) return sample("textureLod", "0.0");
  const std::string still = concat("vec", coordinatesOf(dimension), "(0.0)");
  return sample("textureGrad", join({still, still}));
}

} // namespace

std::string textureExtensions(const Language &language) {
  const auto isSampled = [&](VariableId id) {
    const Variable &variable = language.module.variables[id];
    return variable.space == Space::Texture && !isStorage(variable.texture);
  };
  const auto comparesCubesAtLevel = [](const Module &module, const Instruction &access) {
    return access.op == Op::SampleCompare &&
           module.variables[access.variable].texture.dimension == Dimension::CubeArray;
  };
  const Entry &entry = language.module.entries.front();
  std::string lines;
  if (!dialectOf(language.job).hasBindingPoints && std::ranges::any_of(language.symbols.globals(), isSampled))
    lines += "#extension GL_EXT_samplerless_texture_functions : require\n";
  if (abilitiesOf(entry.stage).hasQuads && anyInstruction(language.module, entry, comparesCubesAtLevel))
    lines += "#extension GL_EXT_texture_shadow_lod : require\n";
  return lines;
}

std::string handleType(const Language &language, VariableId id) {
  const Module &module = language.module;
  const Variable &variable = module.variables[id];
  const Dialect &dialect = dialectOf(language.job);
  if (variable.space == Space::Sampler)
    return module[variable.type].scalar == Scalar::Bool ? "uniform samplerShadow" : "uniform sampler";
  const TextureType &type = variable.texture;
  const std::string_view prefix = type.kind == TexelKind::Signed ? "i" : type.kind == TexelKind::Unsigned ? "u" : "";
  if (type.attachment)
    return concat("layout(input_attachment_index = ", *type.attachment, ") uniform ", prefix, "subpassInput");
  const std::string_view precision = dialect.hasPrecisions ? "highp " : "";
  if (!isStorage(type) && dialect.hasBindingPoints)
    return concat("uniform ", precision, prefix, combinedType(type, isCompared(module, id)));
  if (!isStorage(type)) return concat("uniform ", prefix, "texture", shapeName(type));
  const std::string_view access = type.use == TextureType::Use::Read    ? "readonly "
                                  : type.use == TextureType::Use::Write ? "writeonly "
                                                                        : "";
  return concat("layout(", qualifierOf(*type.format), ") uniform ", variable.coherent ? "coherent " : "", access,
                precision, prefix, "image", shapeName(type));
}

std::string spellAccess(const TextureAccess &access, Stage stage, const Dialect &dialect) {
  const std::string at = integers(withLayer(access));
  switch (access.op) {
  case Op::TextureSize: return dialect.measuresAnyLevel ? extent(access, access.part) : extentFromFirstLevel(access);
  case Op::TextureLayers: return extent(access, axesOf(access.type.dimension));
  case Op::TextureLevels:
    return callWith("uint",
                    {callWith(access.type.isMultisampled ? "textureSamples" : "textureQueryLevels", {access.texture})});
  case Op::TextureRead: {
    const std::string texel = access.type.attachment ? callWith("subpassLoad", {access.texture})
                              : isStorage(access.type)
                                  ? callWith("imageLoad", {access.texture, at})
                                  : callWith("texelFetch", {access.texture, at, integers({access.level})});
    return access.isSigned() ? callWith("uvec4", {texel}) : firstIfDepth(access, texel);
  }
  case Op::TextureWrite: {
    const std::string_view stem = access.isSigned() ? "ivec" : access.type.kind == TexelKind::Unsigned ? "uvec" : "vec";
    return callWith("imageStore", {access.texture, at, vectorOf(stem, access.texel)});
  }
  default: return spellSampling(access, stage, dialect);
  }
}

} // namespace unpoint::back::glsl
