#pragma once

#include <unpoint/device.h>

#include <atomic>
#include <map>
#include <optional>
#include <set>
#include <string>

/// A queue reports a trap once, to whichever thread waits first. This repeats it to each other thread that had a launch
/// under way, since it may have been theirs. One thread at a time may use it.
class TrapLedger {
public:
  void noteLaunch() { underWay.insert(self); }

  /// Gives the message of a trap that only another thread has been told of.
  std::optional<std::string> noteWait(UnpointStatus status) {
    if (status != UNPOINT_DONE && status != UNPOINT_TRAPPED) return std::nullopt;
    if (status == UNPOINT_TRAPPED)
      for (const uint64_t thread : underWay) owed.try_emplace(thread, unpoint_error());
    underWay.clear();
    const auto own = owed.extract(self);
    return own ? std::optional(own.mapped()) : std::nullopt;
  }

private:
  static inline std::atomic<uint64_t> threads = 0;
  /// Unlike the system's ids, these are never used again.
  static inline thread_local const uint64_t self = threads++;

  std::set<uint64_t> underWay;
  std::map<uint64_t, std::string> owed;
};
