#pragma once

#include <unpoint/device.h>

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <string>

/// A queue reports a trap once, to whichever thread waits first. This repeats it to each other thread that had a launch
/// under way, since it may have been theirs.
class TrapLedger {
public:
  void beforeLaunch() { trapsBeforeLaunch.try_emplace(number, traps); }

  /// `repeated` gets the message of a trap that another thread has been told of.
  UnpointStatus wait(const auto &work, std::optional<std::string> &repeated) {
    const std::scoped_lock lock(waiting);
    const UnpointStatus status = work();
    if (status != UNPOINT_DONE && status != UNPOINT_TRAPPED) return status;
    const auto before = trapsBeforeLaunch.extract(number);
    if (status == UNPOINT_TRAPPED) {
      lastMessage = unpoint_error();
      ++traps;
    } else if (before && before.mapped() < traps) {
      repeated = lastMessage;
    }
    return status;
  }

private:
  static inline std::atomic<uint64_t> ledgers = 0;
  /// By the ledger's number, for the first launch since the thread's last wait.
  static inline thread_local std::map<uint64_t, uint64_t> trapsBeforeLaunch;

  uint64_t number = ledgers++;
  std::atomic<uint64_t> traps = 0;
  std::mutex waiting;
  std::string lastMessage;
};
