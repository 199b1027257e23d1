// What stands behind the handles of <unpoint/unpoint.h>.
#pragma once

#include "api/pool.h"

#include <pthread.h>

struct UnpointCompiler {
  explicit UnpointCompiler(const char *program) : pool(std::make_shared<unpoint::api::Pool>(program)) {}

  std::shared_ptr<unpoint::api::Pool> pool; ///< programs share it
};

struct UnpointJob {
  /// With the working folder as it is now. Throws if a call could not add to the job.
  unpoint::protocol::Job toSend() const;

  unpoint::protocol::Job content;
  std::chrono::milliseconds timeLimit{};
  mutable unpoint::api::Cancellation cancellation;
  std::exception_ptr fault; ///< of the first call that could not add to it
};

namespace unpoint::api {

/// `pthread_cancel` would otherwise unwind through calls that wait, and through destructors.
class ThreadCancellationOff {
public:
  ThreadCancellationOff() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before); }
  ThreadCancellationOff(const ThreadCancellationOff &) = delete;
  ThreadCancellationOff &operator=(const ThreadCancellationOff &) = delete;
  ~ThreadCancellationOff() { pthread_setcancelstate(before, nullptr); }

private:
  int before = 0;
};

} // namespace unpoint::api
