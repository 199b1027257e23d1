#include "back/msl/textures.h"

namespace unpoint::back::msl {
namespace {

using namespace text;

constexpr uint32_t textureSlots = 128, samplerSlots = 16;

std::string floats(const std::vector<std::string> &lanes) { return vectorOf("float", lanes); }

std::string method(const TextureAccess &access, std::string_view name, std::vector<std::string> arguments = {}) {
  return callWith(concat(access.texture, '.', name), std::move(arguments));
}

std::string spellSampling(const TextureAccess &access) {
  const Dimension dimension = access.type.dimension;
  std::string offset = vectorOf("int", access.offset);
  const auto sample = [&](std::string_view name, const std::string &last, const std::string &channel = {}) {
    return method(access, name, {access.sampler, floats(access.coordinates), access.layer, last, offset, channel});
  };
  switch (access.op) {
  case Op::SampleLevel: return sample("sample", callWith("metal::level", {access.level}));
  case Op::Sample: return sample("sample", {});
  case Op::SampleBias: return sample("sample", callWith("metal::bias", {access.level}));
  case Op::SampleCompareImplicit: return sample("sample_compare", access.reference);
  case Op::SampleGradient:
    return sample("sample",
                  callWith(concat("metal::gradient", isCube(dimension) ? "cube" : concat(axesOf(dimension), 'd')),
                           {floats(access.alongX), floats(access.alongY)}));
  case Op::SampleCompare: return sample("sample_compare", concat(access.reference, ", metal::level(0.0f)"));
  case Op::Gather:
    if (access.part == 0) return sample("gather", {});
    if (offset.empty() && !isCube(dimension)) offset = "int2(0, 0)";
    return sample("gather", {}, concat("metal::component::", "xyzw"[access.part]));
  default: return sample("gather_compare", access.reference);
  }
}

std::string spellWrite(const TextureAccess &access) {
  const std::string texel = vectorOf(access.type.kind == TexelKind::Float ? "float" : "uint", access.texel);
  const std::string write = method(access, "write",
                                   {access.isSigned() ? callWith("as_type<int4>", {texel}) : texel,
                                    vectorOf("uint", access.coordinates), access.layer});
  // Without the fence, a thread need not read what it has written itself.
  return access.type.use == TextureType::Use::ReadWrite ? concat(write, "; ", method(access, "fence")) : write;
}

std::string obstacleIn(const Variable &variable) {
  const bool isTexture = variable.space == Space::Texture;
  if (isTexture && axesOf(variable.texture.dimension) == 1) return "is 1D, but Metal's have no levels";
  const uint32_t slots = isTexture ? textureSlots : samplerSlots;
  if (variable.binding.binding < slots) return {};
  return concat("has the binding ", variable.binding.binding, ", but Metal has ", slots, " slots for ",
                isTexture ? "textures" : "samplers");
}

} // namespace

std::string handleType(const Module & /*module*/, const Variable &variable) {
  if (variable.space == Space::Sampler) return "metal::sampler";
  const TextureType &type = variable.texture;
  std::string shape(nameOf(type.dimension));
  std::ranges::replace(shape, '-', '_');
  if (type.isMultisampled) shape += "_ms";
  const std::string_view channel = type.kind == TexelKind::Signed     ? "int"
                                   : type.kind == TexelKind::Unsigned ? "uint"
                                                                      : "float";
  return concat("metal::", type.kind == TexelKind::Depth ? "depth" : "texture", shape, '<', channel,
                isStorage(type) ? concat(", metal::access::", nameOf(type.use)) : "", '>');
}

std::string spellAccess(const TextureAccess &access) {
  constexpr std::array<std::string_view, 3> extents = {"get_width", "get_height", "get_depth"};
  switch (access.op) {
  case Op::TextureSize:
    return method(access, extents.at(access.part), {access.type.isMultisampled ? "" : access.level});
  case Op::TextureLayers: return method(access, "get_array_size");
  case Op::TextureLevels: return method(access, access.type.isMultisampled ? "get_num_samples" : "get_num_mip_levels");
  case Op::TextureRead: {
    const std::string texel =
        method(access, "read", {vectorOf("uint", access.coordinates), access.layer, access.level});
    return access.isSigned() ? callWith("as_type<uint4>", {texel}) : texel;
  }
  case Op::TextureWrite: return spellWrite(access);
  default: return spellSampling(access);
  }
}

void checkTextures(Job &job, const Symbols &symbols) {
  for (size_t index = 0; index < job.entries.size(); ++index) {
    for (const VariableId id : symbols.reachOf(job.module.entries[index].function).globals) {
      const Variable &variable = job.module.variables[id];
      if (const std::string obstacle = isHandle(variable) ? obstacleIn(variable) : ""; !obstacle.empty())
        job.diagnostics.error(job.entries[index].position, concat('\'', variable.name, "' ", obstacle));
    }
  }
}

} // namespace unpoint::back::msl
