// The high words of addresses that pass between launches. lower/pointers/lasting_regions.h has the compiler's side.
#pragma once

#include "device/buffer.h"

#include <unordered_map>

namespace unpoint::runtime {

/// Those of one device. Any number of threads may use it.
class RegionNumbers {
public:
  /// Numbers for statics, constants and functions, counted from `firstStaticRegion`. They are free once this is gone.
  struct Range {
    uint32_t first, count;
  };

  /// The same for as long as the buffer lives. Throws a `RunError` if none is left.
  uint32_t of(const std::shared_ptr<device::Buffer> &buffer);

  /// For a host that chooses the number of every buffer itself.
  void assign(const std::shared_ptr<device::Buffer> &buffer, uint32_t number);

  /// Throws a `RunError` if there are not so many.
  std::shared_ptr<const Range> claim(uint32_t count);

private:
  struct Allocation {
    uint32_t number = 0;
    std::weak_ptr<device::Buffer> buffer;
    bool isHosts = false; ///< then it may live on, and come back under another `Buffer`
  };

  uint32_t takeNumber();
  uint32_t endOfRanges();

  std::mutex mutex;
  std::unordered_map<VkBuffer, Allocation> allocations;
  std::vector<uint32_t> freed;
  uint32_t next = firstBufferRegion;
  uint32_t nextStatic = 0; ///< it goes back only when it must, so that a destroyed program's addresses mean nothing
  size_t sizeAfterSweep = 0;
  std::vector<std::weak_ptr<const Range>> ranges; ///< in order
};

} // namespace unpoint::runtime
