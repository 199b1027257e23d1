#include "runtime/bound_entry.h"
#include "runtime/error.h"

#include <llvm/Support/MathExtras.h>

namespace unpoint {
namespace {

using namespace runtime;

Size3 groupsFor(const Launch &launch, const Size3 &workgroupSize) {
  Size3 groups;
  for (size_t axis = 0; axis < 3; ++axis) {
    groups[axis] = llvm::divideCeil(launch.threads[axis], workgroupSize[axis]);
    if (uint64_t{groups[axis]} * workgroupSize[axis] + launch.globalOffset[axis] > UINT32_MAX)
      fail("too many threads for 32-bit ids");
  }
  return groups;
}

} // namespace

size_t ownerOfBuffer(const EntryPoint &entry, size_t argument) {
  // A sampler may share the binding of a texture, but not its data.
  if (entry.arguments.at(argument).kind != Argument::Kind::Buffer) return argument;
  const std::optional<Binding> &binding = entry.arguments[argument].binding;
  for (size_t earlier = 0; binding && earlier < argument; ++earlier)
    if (entry.arguments[earlier].binding == binding) return earlier;
  return argument;
}

Device::Device(std::string_view choice) : device(std::make_unique<LogicalDevice>(chooseAdapter(choice))) {}
Device::~Device() = default;

const DeviceInfo &Device::info() const { return device->adapter.info; }

Outcome Device::run(std::string_view spirv, const EntryPoint &entry, Launch &launch) const {
  if (entry.stage != Stage::Compute) fail("'", entry.name, "' is a ", nameOf(entry.stage), " stage, and no kernel");
  Job job{.workgroupSize = entry.workgroupSize,
          .groups = groupsFor(launch, entry.workgroupSize),
          .timed = launch.timed,
          .subgroupSize = entry.deviceSubgroupSize};
  const BoundEntry bound(spirv, entry, launch, info(), job);
  checkLimits(job, device->adapter);
  Outcome outcome{.seconds = execute(job, *device)};
  bound.report(outcome);
  return outcome;
}

} // namespace unpoint
