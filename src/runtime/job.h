// A dispatch with nothing left of the kernel's interface: code, bound bytes and a number of workgroups.
#pragma once

#include "runtime/adapter.h"

#include <map>

namespace unpoint::runtime {

struct BoundBuffer {
  Bytes *content = nullptr;
  bool uniform = false;
  bool written = false; ///< its content is read back
};

struct Job {
  std::vector<uint32_t> code;
  std::string symbol;
  Size3 workgroupSize{};
  Size3 groups{};
  std::map<Binding, BoundBuffer> buffers;
  Bytes pushConstants;
  bool timed = false;
};

/// Throws a `RunError` that names the limit which the job exceeds. Beyond one, a driver's behaviour is undefined.
void checkLimits(const Job &job, const VkPhysicalDeviceLimits &limits);

/// Runs the job to its end. Returns the time of the dispatch in seconds, if it was timed.
std::optional<double> execute(const Job &job, const LogicalDevice &device);

} // namespace unpoint::runtime
