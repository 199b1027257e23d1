// One launch on data that the host holds: to the device, through the kernel, and back.
#include "abi/error.h"
#include "abi/textures.h"
#include "runtime/kernel.h"
#include "runtime/texture_arguments.h"
#include "system/stopwatch.h"

namespace unpoint {
namespace {

using namespace runtime;
using Kind = Argument::Kind;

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

} // namespace

Device::Device(std::string_view choice) : context(std::make_shared<device::Context>(device::chooseAdapter(choice))) {}

const DeviceInfo &Device::info() const { return context->adapter.info; }

void Device::setTimeLimit(std::chrono::milliseconds limit) const { context->timeLimit = limit; }

bool Device::mustSplit(const EntryPoint &entry, const Size3 &threads) const {
  return runtime::mustSplit(groupsOf({threads}, entry.workgroupSize), context->adapter);
}

Outcome Device::run(std::string_view spirv, const EntryPoint &entry, Launch &launch) const {
  const Stopwatch start;
  const auto kernel = std::make_shared<const Kernel>(context, spirv, entry);
  Outcome outcome{.driverSeconds = start.seconds()};

  Reports reports;
  device::Queue queue(context);
  std::vector<Value> values;
  const auto once = [&] {
    reports = {};
    values.clear();
    values = upload(entry, launch, queue);
    queue.finish();
    const Stopwatch sent;
    const auto before = launch.timed ? queue.mark() : nullptr;
    kernel->launch(queue, values, {launch.threads, launch.globalOffset, launch.dimensions}, kernel->newStatics(),
                   reports);
    const auto after = launch.timed ? queue.mark() : nullptr;
    queue.finish();
    if (launch.timed) outcome.seconds = after->secondsSince(*before);
    return sent.seconds();
  };
  const double first = once();
  // Some drivers finish compiling only in the first dispatch.
  if (launch.timed) outcome.driverSeconds += std::max(first - once(), 0.0);
  download(entry, values, launch, queue);
  outcome.trap = reports.trap;
  outcome.printed = reports.printed;
  return outcome;
}

} // namespace unpoint
