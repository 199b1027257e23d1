#include "api/interruption.h"

#include "core/text.h"

#include <algorithm>
#include <climits>
#include <poll.h>
#include <sys/eventfd.h>
#include <thread>

namespace unpoint::api {

void Cancellation::request() noexcept {
  const int interruptedErrno = errno;
  isRequested = true;
  ++requestsUnderWay;
  if (const int descriptor = event; descriptor >= 0) eventfd_write(descriptor, 1);
  --requestsUnderWay;
  errno = interruptedErrno;
}

int Cancellation::beginWaiting() {
  const std::scoped_lock lock(mutex);
  if (!waiters) event = checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "cannot wait for a worker");
  ++waiters;
  return event;
}

void Cancellation::endWaiting() {
  const std::scoped_lock lock(mutex);
  if (--waiters) return;
  const Descriptor last(event.exchange(-1));
  // Closed any sooner, its number could be another file's by the time that a request writes to it.
  while (requestsUnderWay) std::this_thread::yield();
}

Interruption::Interruption(Cancellation &cancellation, std::chrono::milliseconds timeLimit, Interrupt interrupt)
    : cancellation(cancellation), cancelled(cancellation.beginWaiting()), timeLimit(timeLimit), interrupt(interrupt) {}

void Interruption::check() const {
  if (cancellation.isRequested) throw Failure(UNPOINT_CANCELLED, "the job was cancelled");
  if (timeLimit.count() && Clock::now() - start >= timeLimit)
    throw Failure(UNPOINT_TIMED_OUT, concat("the job passed its deadline of ", timeLimit.count(), " ms"));
}

void Interruption::waitFor(int descriptor, short events) const {
  pollfd watched[] = {{descriptor, events}, {cancelled, POLLIN}};
  do {
    check();
    const int64_t left = std::chrono::ceil<std::chrono::milliseconds>(start + timeLimit - Clock::now()).count();
    const int64_t longest = interrupt.asks ? Interrupt::period.count() : INT_MAX;
    const int timeout = timeLimit.count() ? std::clamp<int64_t>(left, 0, longest) : longest;
    if (const int ready = poll(watched, std::size(watched), timeout); errno != EINTR)
      checked(ready, "cannot wait for a worker");
    if (!watched[0].revents) interrupt.check();
  } while (!watched[0].revents);
}

} // namespace unpoint::api
