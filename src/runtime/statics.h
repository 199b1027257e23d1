#pragma once

#include "device/queue.h"

#include <set>

namespace unpoint::runtime {

/// Carries a program's shared statics from launch to launch. Each compiled kernel has a buffer for those that it uses,
/// and a static moves there from the kernel that had it last. One thread at a time may use this.
class Statics {
public:
  /// Throws a `RunError` if the kernel has its own copy of one that an earlier launch wrote, or the reverse. If
  /// that launch was of the same kernel, it only warns, once.
  void bringTo(const EntryPoint &entry, const std::shared_ptr<device::Buffer> &buffer, device::Queue &queue,
               std::vector<Diagnostic> &warnings);

private:
  struct State {
    std::optional<device::BufferView> place; ///< of its value, once a kernel has shared it
    std::string sharer;
    std::set<std::string> privateWriters; ///< the kernels that wrote to copies of their own
    bool isWarnedOf = false;
  };
  std::map<std::string, State> states;
};

} // namespace unpoint::runtime
