// The ways in which a compile ends early.
#pragma once

#include "abi/interrupt.h"
#include "api/descriptor.h"
#include "unpoint/unpoint.h"

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>

namespace unpoint::api {

/// Ends a call, whose result then has this status and message.
struct Failure : std::runtime_error {
  Failure(UnpointStatus status, const std::string &message) : std::runtime_error(message), status(status) {}
  UnpointStatus status;
};

/// A flag that `poll` can wait for. It holds a descriptor only while someone waits, since a host may queue more jobs
/// than it may have descriptors.
class Cancellation {
public:
  /// Safe in a signal handler.
  void request() noexcept;

private:
  friend class Interruption;
  int beginWaiting();
  void endWaiting();

  std::atomic<bool> isRequested = false;
  std::atomic<int> event = -1;
  std::atomic<unsigned> requestsUnderWay = 0;
  std::mutex mutex;
  unsigned waiters = 0;
};

/// Watches over one compile.
class Interruption {
public:
  /// A `timeLimit` of zero is none.
  Interruption(Cancellation &cancellation, std::chrono::milliseconds timeLimit, Interrupt interrupt = {});
  Interruption(const Interruption &) = delete;
  Interruption &operator=(const Interruption &) = delete;
  ~Interruption() { cancellation.endWaiting(); }

  /// Throws a `Failure` if the job is cancelled or the time is up.
  void check() const;
  /// Waits for these events of `poll`, unless `check` or the interrupt throws first.
  void waitFor(int descriptor, short events) const;

private:
  using Clock = std::chrono::steady_clock;

  Cancellation &cancellation;
  int cancelled;
  std::chrono::milliseconds timeLimit;
  Interrupt interrupt;
  Clock::time_point start = Clock::now();
};

} // namespace unpoint::api
