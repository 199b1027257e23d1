#include "back/hlsl/textures.h"

namespace unpoint::back::hlsl {
namespace {

using namespace text;

std::string floats(const std::vector<std::string> &lanes) { return vectorOf("float", lanes); }

std::string_view channelName(const TextureType &type) {
  return type.kind == TexelKind::Signed ? "int" : type.kind == TexelKind::Unsigned ? "uint" : "float";
}

/// `GetDimensions` is no expression, so each texture gets a function that gives its extents, layers and levels.
std::string extent(const TextureAccess &access, uint32_t lane, Symbols &symbols) {
  const bool hasLevels = !isStorage(access.type) && !access.type.isMultisampled;
  const uint32_t count = axesOf(access.type.dimension) + (isArray(access.type.dimension) ? 1 : 0);
  std::vector<std::string> outputs = {hasLevels ? "unpoint_level" : ""};
  for (uint32_t index = 0; index < count; ++index) outputs.push_back(concat("unpoint_size.", "xyz"[index]));
  if (!isStorage(access.type)) outputs.emplace_back("unpoint_size.w");
  const std::string name = concat("unpoint_size_of_", access.texture);
  symbols.define(concat("uint4 ", name, hasLevels ? "(uint unpoint_level)" : "()", " {\n  uint4 unpoint_size = 1u;\n  ",
                        callWith(concat(access.texture, ".GetDimensions"), outputs), ";\n  return unpoint_size;\n}"));
  return concat(callWith(name, {!hasLevels ? "" : access.level.empty() ? "0u" : access.level}), '.', "xyzw"[lane]);
}

std::string spellSampling(const TextureAccess &access) {
  const auto sample = [&](std::string_view method, const std::string &last) {
    return callWith(concat(access.texture, '.', method),
                    {access.sampler, floats(withLayer(access, "float")), last, vectorOf("int", access.offset)});
  };
  constexpr std::array<std::string_view, 4> colours = {"Red", "Green", "Blue", "Alpha"};
  switch (access.op) {
  case Op::SampleLevel: return sample("SampleLevel", access.level);
  case Op::Sample: return sample("Sample", {});
  case Op::SampleBias: return sample("SampleBias", access.level);
  case Op::SampleCompareImplicit: return sample("SampleCmp", access.reference);
  case Op::SampleGradient: return sample("SampleGrad", join({floats(access.alongX), floats(access.alongY)}));
  case Op::SampleCompare: return sample("SampleCmpLevelZero", access.reference);
  case Op::Gather: return sample(concat("Gather", colours.at(access.part)), {});
  default: return sample("GatherCmp", access.reference);
  }
}

} // namespace

std::string handleType(const Module &module, const Variable &variable) {
  if (variable.space == Space::Sampler)
    return module[variable.type].scalar == Scalar::Bool ? "SamplerComparisonState" : "SamplerState";
  const TextureType &type = variable.texture;
  const std::string texel = concat(channelName(type), type.kind == TexelKind::Depth ? "" : "4");
  if (!isStorage(type)) return concat("Texture", shapeName(type), '<', texel, '>');
  const TexelFormat::Number number = type.format->number;
  const std::string_view range = number == TexelFormat::Number::Unorm   ? "unorm "
                                 : number == TexelFormat::Number::Snorm ? "snorm "
                                                                        : "";
  std::string format = qualifierOf(*type.format);
  std::erase(format, '_');
  return concat("[[vk::image_format(\"", format, "\")]] ", variable.coherent ? "globallycoherent " : "", "RWTexture",
                shapeName(type), '<', range, texel, '>');
}

std::string spellAccess(const TextureAccess &access, Symbols &symbols) {
  std::vector<std::string> lanes = withLayer(access);
  const std::string element = concat(access.texture, '[', vectorOf("uint", lanes), ']');
  switch (access.op) {
  case Op::TextureSize: return extent(access, access.part, symbols);
  case Op::TextureLayers: return extent(access, axesOf(access.type.dimension), symbols);
  case Op::TextureLevels: return extent(access, 3, symbols);
  case Op::TextureRead: {
    const std::string sample = access.type.isMultisampled ? callWith("int", {access.level}) : "";
    if (sample.empty()) lanes.push_back(access.level);
    const std::string texel =
        isStorage(access.type) ? element : callWith(concat(access.texture, ".Load"), {vectorOf("int", lanes), sample});
    return access.isSigned() ? callWith("asuint", {texel}) : texel;
  }
  case Op::TextureWrite: return concat(element, " = ", vectorOf(channelName(access.type), access.texel));
  default: return spellSampling(access);
  }
}

} // namespace unpoint::back::hlsl
