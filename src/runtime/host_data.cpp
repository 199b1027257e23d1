#include "runtime/host_data.h"

#include "abi/error.h"
#include "abi/textures.h"
#include "system/stopwatch.h"

#include <cstring>

namespace unpoint::runtime {

using Kind = Argument::Kind;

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

std::vector<Value> upload(const EntryPoint &entry, const Launch &launch, device::Queue &queue) {
  if (launch.arguments.size() != entry.arguments.size())
    misuse("'", entry.name, "' takes ", entry.arguments.size(), " arguments, not ", launch.arguments.size());
  std::vector<Value> values(entry.arguments.size());
  for (size_t index = 0; index < values.size(); ++index) {
    const Argument &argument = entry.arguments[index];
    const Bytes &bytes = launch.arguments[index];
    if (bytes.size() > maxBufferBytes) fail("'", argument.name, "' is too large: a buffer must be below 2 GiB");
    if (argument.kind() == Kind::Value) {
      values[index] = bytes;
    } else if (const size_t owner = ownerOfBuffer(entry, index); owner != index) {
      values[index] = values[owner];
    } else if (argument.kind() == Kind::Buffer && entry.placements[index].binding) {
      const size_t size = std::max<size_t>(bytes.size(), argument.isUniform() ? argument.data().size() : 0);
      values[index] = device::BufferView(std::make_shared<device::Buffer>(queue.context, size, bytes));
    } else if (argument.kind() == Kind::Texture) {
      const auto image = std::make_shared<device::Image>(queue.context, layoutOf(entry, launch, index),
                                                         argument.texture().type.dimension);
      queue.write(image, bytes);
      values[index] = image;
    } else if (takesSamplerState(entry, index)) {
      values[index] = SamplerModes{.state = stateOf(entry, launch, index)};
    }
  }
  return values;
}

void download(const EntryPoint &entry, std::span<const Value> values, Launch &launch, device::Queue &queue) {
  for (size_t index = 0; index < values.size(); ++index) {
    const Placement &placement = entry.placements[index];
    if (const auto *view = std::get_if<device::BufferView>(&values[index]);
        view && placement.buffer().access == Access::ReadWrite)
      queue.read(*view, launch.arguments[ownerOfBuffer(entry, index)]);
    if (const auto *image = std::get_if<std::shared_ptr<device::Image>>(&values[index]);
        image && placement.texture().type.use >= TextureType::Use::Write)
      queue.read(*image, launch.arguments[index]);
  }
}

void runToEnd(device::Queue &queue, bool timed, const std::function<void()> &prepare, const std::function<void()> &work,
              Outcome &outcome) {
  const auto once = [&] {
    prepare();
    queue.finish();
    const Stopwatch sent;
    const auto before = timed ? queue.mark() : nullptr;
    work();
    const auto after = timed ? queue.mark() : nullptr;
    queue.finish();
    if (timed) outcome.seconds = after->secondsSince(*before);
    return sent.seconds();
  };
  const double first = once();
  if (timed) outcome.driverSeconds += std::max(first - once(), 0.0);
}

} // namespace unpoint::runtime
