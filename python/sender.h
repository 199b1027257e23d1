#pragma once

#include <unpoint/device.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>

/// Starts a queue's launches without being asked, so that the host can do something else meanwhile. Sending a batch
/// costs far more than a launch, so of those that come in quick succession only the first goes at once, and a thread
/// sends the rest.
class Sender {
public:
  using Failure = std::pair<UnpointStatus, std::string>;

  /// The queue must outlive this.
  explicit Sender(UnpointQueue *queue) : queue(queue) {}

  UnpointStatus afterLaunch() {
    std::unique_lock lock(mutex);
    const Clock::time_point now = Clock::now();
    if (now - std::exchange(lastLaunch, now) > patience) {
      lock.unlock();
      return unpoint_queue_flush(queue);
    }
    if (!thread.joinable()) thread = std::jthread([this](const std::stop_token &stop) { sendWhenDue(stop); });
    if (!std::exchange(isDue, true)) wake.notify_one();
    return UNPOINT_DONE;
  }

  /// Of a batch that the thread could not send, once.
  std::optional<Failure> takeFailure() {
    const std::scoped_lock lock(mutex);
    return std::exchange(failure, std::nullopt);
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::microseconds patience{250};

  void sendWhenDue(const std::stop_token &stop) {
    std::unique_lock lock(mutex);
    while (wake.wait(lock, stop, [&] { return isDue; })) {
      wake.wait_for(lock, stop, patience, [] { return false; });
      isDue = false;
      lock.unlock();
      const UnpointStatus status = unpoint_queue_flush(queue);
      lock.lock();
      if (status != UNPOINT_DONE && !failure) failure = {status, unpoint_error()};
    }
  }

  UnpointQueue *queue;
  std::mutex mutex;
  std::condition_variable_any wake;
  Clock::time_point lastLaunch;
  bool isDue = false;
  std::optional<Failure> failure;
  std::jthread thread; ///< last, so that it ends before the rest
};
