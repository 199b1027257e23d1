#include "runtime/region_numbers.h"

#include "abi/error.h"

namespace unpoint::runtime {

uint32_t RegionNumbers::takeNumber() {
  if (freed.empty() && (allocations.size() > 2 * sizeAfterSweep || next == endOfBufferRegions)) {
    std::erase_if(allocations, [&](const auto &entry) {
      const bool isGone = entry.second.buffer.expired() && !entry.second.isHosts;
      if (isGone) freed.push_back(entry.second.number);
      return isGone;
    });
    sizeAfterSweep = allocations.size();
  }
  if (freed.empty() && next == endOfBufferRegions)
    fail("kernels may keep the addresses of at most ", endOfBufferRegions - firstBufferRegion,
         " buffers at one time; use views of fewer, larger ones");
  if (freed.empty()) return next++;
  const uint32_t number = freed.back();
  freed.pop_back();
  return number;
}

uint32_t RegionNumbers::of(const std::shared_ptr<device::Buffer> &buffer) {
  const std::scoped_lock lock(mutex);
  auto known = allocations.find(buffer->handle);
  if (known == allocations.end()) known = allocations.emplace(buffer->handle, Allocation{takeNumber()}).first;
  Allocation &allocation = known->second;
  allocation.buffer = buffer;
  allocation.isHosts |= buffer->isHosts();
  return allocation.number;
}

void RegionNumbers::assign(const std::shared_ptr<device::Buffer> &buffer, uint32_t number) {
  const std::scoped_lock lock(mutex);
  allocations[buffer->handle] = {number, buffer};
}

uint32_t RegionNumbers::endOfRanges() {
  for (; !ranges.empty(); ranges.pop_back())
    if (const std::shared_ptr<const Range> last = ranges.back().lock()) return last->first + last->count;
  return 0;
}

std::shared_ptr<const RegionNumbers::Range> RegionNumbers::claim(uint32_t count) {
  const std::scoped_lock lock(mutex);
  const uint32_t taken = endOfRanges();
  constexpr uint32_t most = firstBufferRegion - firstStaticRegion;
  if (taken + count > most)
    fail("the kernels of one device may keep the addresses of at most ", most,
         " statics, constants and functions; destroy the programs that are no longer needed");
  if (nextStatic + count > most) nextStatic = taken;
  auto claimed = std::make_shared<const Range>(Range{nextStatic, count});
  nextStatic += count;
  ranges.push_back(claimed);
  return claimed;
}

} // namespace unpoint::runtime
