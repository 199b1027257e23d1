#pragma once

#include "runtime/job.h"

namespace unpoint::runtime {

/// Binds a launch's arguments as the entry point's interface says, and holds the buffers that the compiler added.
class BoundEntry {
public:
  /// Adds the shader and its resources to `job`, which must have its number of groups and must not outlive this. Throws
  /// a `RunError` if the arguments or the device do not suit the entry point.
  BoundEntry(std::string_view spirv, const EntryPoint &entry, Launch &launch, const DeviceInfo &device, Job &job);
  BoundEntry(const BoundEntry &) = delete;
  BoundEntry &operator=(const BoundEntry &) = delete;

  /// Once the job has run, adds what it printed and where it trapped.
  void report(Outcome &outcome) const;

private:
  const EntryPoint &entry;
  const Launch &launch;
  Bytes parameters;
  std::vector<Bytes> internal;
};

} // namespace unpoint::runtime
