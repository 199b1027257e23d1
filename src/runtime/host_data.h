// Arguments whose data the host holds. Each function throws a `RunError` if one does not suit.
#pragma once

#include "device/queue.h"
#include "runtime/value.h"

namespace unpoint::runtime {

TextureLayout layoutOf(const EntryPoint &entry, const Launch &launch, size_t argument);
SamplerState stateOf(const EntryPoint &entry, const Launch &launch, size_t argument);

std::vector<Value> upload(const EntryPoint &entry, const Launch &launch, device::Queue &queue);
/// Reads back what the entry point may have written.
void download(const EntryPoint &entry, std::span<const Value> values, Launch &launch, device::Queue &queue);

/// Runs `prepare`, and once that has ended on the device, `work`. If it is `timed` it does both twice, since some
/// drivers finish compiling only in the first run, and adds the times to the outcome.
void runToEnd(device::Queue &queue, bool timed, const std::function<void()> &prepare, const std::function<void()> &work,
              Outcome &outcome);

} // namespace unpoint::runtime
