#include "back/wgsl/textures.h"

namespace unpoint::back::wgsl {
namespace {

using namespace text;

std::string floats(const std::vector<std::string> &lanes) { return vectorOf("vec", lanes, "f"); }

std::string spellSampling(const TextureAccess &access) {
  const auto sample = [&](std::string_view name, const std::string &last, const std::string &channel = {}) {
    return callWith(name, {channel, access.texture, access.sampler, floats(access.coordinates), access.layer, last,
                           vectorOf("vec", access.offset, "i")});
  };
  switch (access.op) {
  case Op::SampleLevel:
    return sample("textureSampleLevel", access.isDepth() ? concat("i32(round(", access.level, "))") : access.level);
  case Op::Sample: return sample("textureSample", {});
  case Op::SampleBias: return sample("textureSampleBias", access.level);
  case Op::SampleCompareImplicit: return sample("textureSampleCompare", access.reference);
  case Op::SampleGradient: return sample("textureSampleGrad", join({floats(access.alongX), floats(access.alongY)}));
  case Op::SampleCompare: return sample("textureSampleCompareLevel", access.reference);
  case Op::Gather: return sample("textureGather", {}, access.isDepth() ? "" : concat(access.part));
  default: return sample("textureGatherCompare", access.reference);
  }
}

/// Completes "WebGPU ...", or is empty.
std::string_view obstacleIn(const TextureType &type) {
  if (axesOf(type.dimension) == 1) return "has no 1D textures with levels or layers";
  if (!isStorage(type)) return {};
  const auto [channels, bits, number] = *type.format;
  if (type.use == TextureType::Use::ReadWrite && (channels != 1 || bits != 32))
    return "both reads and writes only r32float, r32sint and r32uint";
  if (bits != 32 && (channels != 4 || (bits == 16 && number <= TexelFormat::Number::Snorm)))
    return "stores only 32-bit channels, rgba8 formats, rgba16float, rgba16sint and rgba16uint";
  return {};
}

} // namespace

std::string handleType(const Module &module, const Variable &variable) {
  if (variable.space == Space::Sampler)
    return module[variable.type].scalar == Scalar::Bool ? "sampler_comparison" : "sampler";
  const TextureType &type = variable.texture;
  std::string shape(nameOf(type.dimension));
  std::ranges::replace(shape, '-', '_');
  if (type.isMultisampled) shape.insert(0, "multisampled_");
  if (isStorage(type)) return concat("texture_storage_", shape, '<', nameOf(*type.format), ", ", nameOf(type.use), '>');
  if (type.kind == TexelKind::Depth) return concat("texture_depth_", shape);
  return concat("texture_", shape, '<',
                type.kind == TexelKind::Float    ? 'f'
                : type.kind == TexelKind::Signed ? 'i'
                                                 : 'u',
                "32>");
}

std::string spellAccess(const TextureAccess &access) {
  const std::string at = vectorOf("vec", access.coordinates, "u");
  switch (access.op) {
  case Op::TextureSize:
    return concat(callWith("textureDimensions", {access.texture, access.type.isMultisampled ? "" : access.level}), '.',
                  "xyz"[access.part]);
  case Op::TextureLayers: return callWith("textureNumLayers", {access.texture});
  case Op::TextureLevels:
    return callWith(access.type.isMultisampled ? "textureNumSamples" : "textureNumLevels", {access.texture});
  case Op::TextureRead: {
    const std::string texel = callWith("textureLoad", {access.texture, at, access.layer, access.level});
    return access.isSigned() ? callWith("bitcast<vec4u>", {texel}) : texel;
  }
  case Op::TextureWrite: {
    const std::string texel = vectorOf("vec", access.texel, access.type.kind == TexelKind::Float ? "f" : "u");
    return callWith("textureStore", {access.texture, at, access.layer,
                                     access.isSigned() ? callWith("bitcast<vec4i>", {texel}) : texel});
  }
  default: return spellSampling(access);
  }
}

void checkTextures(Job &job, const Symbols &symbols) {
  for (size_t index = 0; index < job.entries.size(); ++index) {
    for (const VariableId id : symbols.reachOf(job.module.entries[index].function).globals) {
      const Variable &variable = job.module.variables[id];
      const std::string_view obstacle = variable.space == Space::Texture ? obstacleIn(variable.texture) : "";
      if (obstacle.empty()) continue;
      job.diagnostics.error(job.entries[index].position,
                            concat("the texture '", variable.name, "' is ", handleType(job.module, variable),
                                   ", but WebGPU ", obstacle, "; --format chooses a format"));
    }
  }
}

} // namespace unpoint::back::wgsl
