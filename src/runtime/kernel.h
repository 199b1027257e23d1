#pragma once

#include "abi/parameters.h"
#include "device/queue.h"
#include "runtime/stored_pointers.h"
#include "runtime/value.h"

namespace unpoint::runtime {

/// What kernels have to tell the host.
struct Reports {
  std::optional<Diagnostic> trap; ///< the first
  Printout printed;
};

/// Whether the grid has more workgroups along an axis than one dispatch can have.
bool mustSplit(const Size3 &groups, const device::Adapter &adapter);

/// A compiled entry point, ready to run on a device. Any number of threads may launch it at once.
class Kernel : public std::enable_shared_from_this<Kernel> {
public:
  /// Throws a `RunError` if the device does not suit it.
  Kernel(const std::shared_ptr<device::Context> &context, std::string_view spirv, EntryPoint compiled);

  /// Its shared statics as they start, or null if it has none.
  std::shared_ptr<device::Buffer> newStatics() const;
  const InternalBuffer *findInternal(InternalBuffer::Role role) const;

  /// The queue adds to `reports` as the launch ends, so they must outlive its work. Throws a `RunError` if the values
  /// are not what the kernel was compiled for. With `pointers`, it also writes those of Metal's argument buffers.
  void launch(device::Queue &queue, std::span<const Value> values, const Grid &grid,
              const std::shared_ptr<device::Buffer> &statics, Reports &reports,
              StoredPointers *pointers = nullptr) const;

  const EntryPoint entry;

private:
  class Launcher;

  std::shared_ptr<const device::Pipeline> pipeline;
  std::shared_ptr<device::Buffer> constants;
  std::vector<std::shared_ptr<const device::Sampler>> samplers; ///< the entry point's own
  bool usesLengths = false;
};

} // namespace unpoint::runtime
