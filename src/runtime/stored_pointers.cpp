#include "runtime/stored_pointers.h"

#include "abi/error.h"

#include <algorithm>

namespace unpoint::runtime {

using device::BufferView;

std::vector<StoredPointers::Record> StoredPointers::recordsIn(const BufferView &view) const {
  const auto found = records.find(view.buffer);
  if (found == records.end()) return {};
  std::vector<Record> within;
  std::ranges::copy_if(found->second, std::back_inserter(within),
                       [&](const Record &record) { return record.start < view.end() && view.offset < record.end; });
  return within;
}

void StoredPointers::add(const BufferView &holder, Record record) {
  if (records.size() > 2 * sizeAfterSweep) {
    std::erase_if(records, [](const auto &entry) { return entry.first.expired(); });
    sizeAfterSweep = records.size();
  }
  record.start = holder.offset;
  record.end = holder.end();
  std::vector<Record> &list = records[holder.buffer];
  std::erase_if(list, [&](const Record &old) {
    const bool isSuperseded =
        old.region == record.region || (old.region && record.region && old.target.lock() == record.target.lock());
    return isSuperseded && old.start >= record.start && old.end <= record.end;
  });
  list.push_back(std::move(record));
}

void StoredPointers::check(const Record &record, const BoundRegion &holder, const EntryPoint &entry,
                           std::span<const BoundRegion> regions) {
  if (!record.region) {
    if (record.base == entry.ownAddresses) return;
    fail("'", entry.name, "' reads pointers from ", holder.name,
         ", where a kernel that was compiled differently stored the address of a static, a constant or a function; "
         "store an index instead");
  }
  const std::shared_ptr<device::Buffer> target = record.target.lock();
  // Nothing may follow a pointer to a buffer that is gone, and one that leads to no region traps.
  if (!target) return;
  bool isMisread = false;
  for (const BoundRegion &bound : regions) {
    const bool isTarget = bound.view.buffer == target;
    if (bound.region == record.region && isTarget && bound.base == record.base) return;
    isMisread |= bound.region == record.region || (isTarget && bound.base == record.base);
  }
  if (isMisread)
    fail(
        "'", entry.name, "' reads pointers from ", holder.name,
        " that an earlier launch stored, and would misread them; give it what they point to as buffer argument number ",
        record.region,
        ", counting from 1 without null and aliased ones, and from the same offset as then. If those pointers are out "
        "of date, fill the buffer before building it anew");
}

void StoredPointers::admit(const EntryPoint &entry, std::span<const BoundRegion> regions) {
  const std::scoped_lock lock(mutex);
  std::vector<std::pair<const BoundRegion *, Record>> held;
  for (const BoundRegion &holder : regions)
    for (const Record &record : recordsIn(holder.view)) {
      if (holder.use->loads) check(record, holder, entry, regions);
      held.emplace_back(&holder, record);
    }
  for (const BoundRegion &holder : regions) {
    for (const auto &[source, record] : held)
      if (holder.takesCopies && source != &holder) add(holder.view, record);
    if (holder.use->storesOwn) add(holder.view, {.base = entry.ownAddresses});
    for (const BoundRegion &target : regions)
      if (std::ranges::count(holder.use->storedRegions, target.region))
        add(holder.view, {.region = target.region, .target = target.view.buffer, .base = target.base});
  }
}

void StoredPointers::noteOverwritten(const BufferView &view) {
  const std::scoped_lock lock(mutex);
  if (const auto found = records.find(view.buffer); found != records.end())
    std::erase_if(found->second,
                  [&](const Record &record) { return record.start >= view.offset && record.end <= view.end(); });
}

void StoredPointers::noteCopied(const BufferView &to, const BufferView &from) {
  const std::scoped_lock lock(mutex);
  for (const Record &record : recordsIn(from)) add(to, record);
}

} // namespace unpoint::runtime
