#pragma once

#include "runtime/job.h"

namespace unpoint::runtime {

/// Binds the arguments of one stage of a drawing as its interface says, and holds the buffers that the compiler added.
class BoundEntry {
public:
  /// Adds the shader and its resources to `job`, which must not outlive this. Throws
  /// a `RunError` if the arguments or the device do not suit the entry point.
  BoundEntry(std::string_view spirv, const EntryPoint &entry, Launch &launch, const DeviceInfo &device, Job &job);
  BoundEntry(const BoundEntry &) = delete;
  BoundEntry &operator=(const BoundEntry &) = delete;

  /// Once the job has run, adds what it printed and where it trapped.
  void report(Outcome &outcome) const;

private:
  const EntryPoint &entry;
  Bytes parameters;
  std::map<InternalBuffer::Role, Bytes> internal;
};

} // namespace unpoint::runtime
