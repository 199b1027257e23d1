#pragma once

#include "device/queue.h"

namespace unpoint::runtime {

/// What a compiled kernel or stage has on a device, whatever its arguments are.
struct LoadedEntry {
  /// Throws a `RunError` if the device does not suit it.
  LoadedEntry(std::shared_ptr<device::Context> owner, const device::Shader &shader, EntryPoint compiled);

  const InternalBuffer *findInternal(InternalBuffer::Role role) const;
  bool hasImplicit(ImplicitParameter::Role role, std::optional<size_t> argument = {}) const;
  /// Its shared statics as they start, or null if it has none.
  std::shared_ptr<device::Buffer> newStatics() const;
  uint32_t pushConstantBytes() const;

  const std::shared_ptr<device::Context> context;
  const EntryPoint entry;
  std::vector<std::pair<Binding, device::Slot>> slots; ///< in order
  std::shared_ptr<device::Buffer> constants;
  std::vector<std::shared_ptr<const device::Sampler>> samplers; ///< the entry point's own
  bool measuresBindings;                                        ///< it asks the device for lengths
  bool usesLengths;                                             ///< or the host
  bool keepsAddresses; ///< pointers may pass between it and other launches, so it takes whole allocations
};

/// Whether a kernel touches it so little that it can stay in the host's memory.
bool staysOnHost(const InternalBuffer &buffer);

} // namespace unpoint::runtime
