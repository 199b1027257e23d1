#include "runtime/texture_arguments.h"

#include "abi/error.h"
#include "abi/textures.h"

#include <cstring>

namespace unpoint::runtime {

TextureLayout layoutOf(const EntryPoint &entry, const Launch &launch, size_t argument) {
  const std::string &name = entry.arguments[argument].name;
  const auto layout = launch.textures.find(argument);
  if (layout == launch.textures.end()) misuse("the texture '", name, "' has no layout");
  checkTexture(entry.arguments[argument], layout->second);
  if (const uint64_t size = bytesInLevels(layout->second, layout->second.levels);
      launch.arguments[argument].size() != size)
    misuse("'", name, "' takes ", size, " bytes, not ", launch.arguments[argument].size());
  return layout->second;
}

SamplerState stateOf(const Argument &argument, const Bytes &bytes) {
  SamplerWords words{};
  if (bytes.size() != sizeof words) misuse("'", argument.name, "' takes ", sizeof words, " bytes, not ", bytes.size());
  std::memcpy(words.data(), bytes.data(), sizeof words);
  const std::optional<SamplerState> state = unpackSampler(words);
  if (!state) misuse("the sampler '", argument.name, "' has modes that do not exist");
  checkSampler(argument, *state);
  return *state;
}

void bindTexturesAndSamplers(const EntryPoint &entry, Launch &launch, Job &job) {
  for (size_t index = 0; index < entry.arguments.size(); ++index) {
    const Argument &argument = entry.arguments[index];
    if (argument.kind == Argument::Kind::Texture)
      job.textures[*argument.binding] = {&launch.arguments[index], layoutOf(entry, launch, index),
                                         argument.texture.dimension, argument.texture.use, argument.isFiltered};
    if (argument.kind == Argument::Kind::Sampler && argument.binding)
      job.samplers[*argument.binding] = stateOf(argument, launch.arguments[index]);
  }
  for (const auto &[binding, state] : entry.samplers) job.samplers[binding] = state;
}

} // namespace unpoint::runtime
