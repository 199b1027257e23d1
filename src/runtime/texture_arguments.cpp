#include "runtime/texture_arguments.h"

#include "core/textures.h"
#include "runtime/error.h"
#include "runtime/textures.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace unpoint::runtime {
namespace {

using Role = ImplicitParameter::Role;

constexpr uint32_t cubeFaces = 6;

bool hasShape(const TextureLayout &layout, const TextureType &type) {
  for (uint32_t axis = 0; axis < layout.size.size(); ++axis)
    if (axis < axesOf(type.dimension) ? layout.size[axis] == 0 : layout.size[axis] != 1) return false;
  const uint32_t faces = isCube(type.dimension) ? cubeFaces : 1;
  const bool hasLayers = isArray(type.dimension) ? layout.layers && layout.layers % faces == 0 : layout.layers == faces;
  const bool hasOneLevel = isStorage(type) || type.dimension == Dimension::Buffer;
  const uint32_t mostLevels = hasOneLevel ? 1 : std::bit_width(std::ranges::max(layout.size));
  return hasLayers && (faces == 1 || layout.size[0] == layout.size[1]) && layout.levels >= 1 &&
         layout.levels <= mostLevels;
}

BoundTexture bindTexture(const Argument &argument, TextureLayout layout, Bytes &texels) {
  const TextureType &type = argument.texture;
  if (type.isMultisampled || type.attachment)
    fail("'", argument.name, "' is ", type.attachment ? "an input attachment" : "a multisampled texture",
         ", which only an earlier drawing could fill");
  if (!hasShape(layout, type))
    fail("'", argument.name, "' is a ", nameOf(type.dimension), " texture, which cannot have ", layout.size[0], 'x',
         layout.size[1], 'x', layout.size[2], " texels, ", layout.layers, " layers and ", layout.levels, " levels");
  if (type.format ? type.format != layout.format : type.kind != texelKindOf(layout.format))
    fail("'", argument.name, "' takes ", type.format ? nameOf(*type.format) : std::string(nameOf(*type.kind)),
         " texels, not ", nameOf(layout.format));
  if (const uint64_t size = bytesInLevels(layout, layout.levels); texels.size() != size)
    fail("'", argument.name, "' takes ", size, " bytes, not ", texels.size());
  if (type.dimension == Dimension::Buffer)
    layout.size = {std::min(layout.size[0], texelsPerRow), llvm::divideCeil(layout.size[0], texelsPerRow), 1};
  return {&texels, layout, argument.boundDimension, type.use, argument.isFiltered};
}

SamplerState stateOf(const Argument &argument, const Bytes &bytes) {
  SamplerWords words{};
  if (bytes.size() != sizeof words) fail("'", argument.name, "' takes ", sizeof words, " bytes, not ", bytes.size());
  std::memcpy(words.data(), bytes.data(), sizeof words);
  const std::optional<SamplerState> state = unpackSampler(words);
  if (!state) fail("the sampler '", argument.name, "' has modes that do not exist");
  if (!argument.binding) return *state;
  if (state->inPixels) fail("the sampler '", argument.name, "' can count pixels only if it is fixed when compiling");
  const bool mustCompare = argument.samplerKind == SamplerKind::Comparison;
  if (mustCompare != (samplerKindOf(*state) == SamplerKind::Comparison))
    fail("the sampler '", argument.name, mustCompare ? "' must compare" : "' must not compare");
  return *state;
}

} // namespace

void bindTexturesAndSamplers(const EntryPoint &entry, Launch &launch, Job &job) {
  for (const auto &[index, argument] : llvm::enumerate(entry.arguments)) {
    if (argument.kind == Argument::Kind::Texture) {
      const auto layout = launch.textures.find(index);
      if (layout == launch.textures.end()) fail("the texture '", argument.name, "' has no layout");
      job.textures[*argument.binding] = bindTexture(argument, layout->second, launch.arguments[index]);
    } else if (argument.kind == Argument::Kind::Sampler && (argument.binding || argument.isEmulated)) {
      const SamplerState state = stateOf(argument, launch.arguments[index]);
      if (argument.binding) job.samplers[*argument.binding] = state;
    }
  }
  for (const auto &[binding, state] : entry.samplers) job.samplers[binding] = state;
}

Size3 implicitValueOfHandle(const ImplicitParameter &parameter, const Launch &launch) {
  if (parameter.role == Role::SamplerState) {
    SamplerWords words{};
    std::memcpy(words.data(), launch.arguments[parameter.argument].data(), sizeof words);
    return words;
  }
  const TextureLayout &layout = launch.textures.at(parameter.argument);
  if (parameter.role == Role::TexelCount) return {layout.size[0]};
  return {parameter.role == Role::ChannelOrder ? channelOrderOf(layout.format) : channelTypeOf(layout.format)};
}

} // namespace unpoint::runtime
