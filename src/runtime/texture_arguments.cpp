#include "runtime/texture_arguments.h"

#include "abi/error.h"
#include "abi/textures.h"

#include <cstring>

namespace unpoint::runtime {

TextureLayout layoutOf(const EntryPoint &entry, const Launch &launch, size_t argument) {
  const std::string &name = entry.arguments[argument].name;
  const auto layout = launch.textures.find(argument);
  if (layout == launch.textures.end()) misuse("the texture '", name, "' has no layout");
  checkTexture(entry, argument, layout->second);
  if (const uint64_t size = bytesInLevels(layout->second, layout->second.levels);
      launch.arguments[argument].size() != size)
    misuse("'", name, "' takes ", size, " bytes, not ", launch.arguments[argument].size());
  return layout->second;
}

SamplerState stateOf(const EntryPoint &entry, const Launch &launch, size_t argument) {
  const std::string &name = entry.arguments[argument].name;
  const Bytes &bytes = launch.arguments[argument];
  SamplerWords words{};
  if (bytes.size() != sizeof words) misuse("'", name, "' takes ", sizeof words, " bytes, not ", bytes.size());
  std::memcpy(words.data(), bytes.data(), sizeof words);
  const std::optional<SamplerState> state = unpackSampler(words);
  if (!state) misuse("the sampler '", name, "' has modes that do not exist");
  checkSampler(entry, argument, *state);
  return *state;
}

void bindTexturesAndSamplers(const EntryPoint &entry, Launch &launch, Job &job) {
  for (size_t index = 0; index < entry.arguments.size(); ++index) {
    const auto &[form, binding] = entry.placements[index];
    if (const auto *texture = std::get_if<TexturePlacement>(&form))
      job.textures[*binding] = {&launch.arguments[index], layoutOf(entry, launch, index), texture->type.dimension,
                                texture->type.use, texture->isFiltered};
    if (std::holds_alternative<SamplerPlacement>(form) && binding)
      job.samplers[*binding] = stateOf(entry, launch, index);
  }
  for (const auto &[binding, state] : entry.samplers) job.samplers[binding] = state;
}

} // namespace unpoint::runtime
