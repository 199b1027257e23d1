// A pointer's bits are a region and an offset, and each launch numbers its regions afresh. So a pointer that one launch
// leaves in a buffer means the same to another only if the two bind its target alike. This refuses the others.
#pragma once

#include "device/buffer.h"

#include <map>

namespace unpoint::runtime {

/// One buffer argument of a launch, or its statics.
struct BoundRegion {
  std::string_view name;
  device::BufferView view;
  const PointerUse *use;
  uint32_t region = 0;
  uint64_t base = 0;        ///< where in the buffer the offsets of pointers count from
  bool takesCopies = false; ///< it is written, and its type can hold a pointer from another buffer
};

/// What the pointers in a device's buffers stand for. Any number of threads may use it.
class StoredPointers {
public:
  /// Throws a `RunError` if the launch would misread a pointer, and else notes those that it may store.
  void admit(const EntryPoint &entry, std::span<const BoundRegion> regions);
  void noteOverwritten(const device::BufferView &view);
  void noteCopied(const device::BufferView &to, const device::BufferView &from);

private:
  using WeakBuffer = std::weak_ptr<device::Buffer>;
  /// That some bytes may hold pointers to one target.
  struct Record {
    uint64_t start = 0, end = 0;
    uint32_t region = 0; ///< 0 for the statics, constants and functions of a kernel
    WeakBuffer target;
    uint64_t base = 0; ///< in that buffer, or the kernel's `ownAddresses`
  };

  std::vector<Record> recordsIn(const device::BufferView &view) const;
  void add(const device::BufferView &holder, Record record);
  static void check(const Record &record, const BoundRegion &holder, const EntryPoint &entry,
                    std::span<const BoundRegion> regions);

  std::mutex mutex;
  std::map<WeakBuffer, std::vector<Record>, std::owner_less<>> records;
  size_t sizeAfterSweep = 0;
};

} // namespace unpoint::runtime
