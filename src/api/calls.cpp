#include "api/calls.h"

namespace unpoint::api {
namespace {

thread_local std::string lastMessage;

UnpointStatus statusOf(RunError::Cause cause) {
  switch (cause) {
  case RunError::Cause::Refusal: return UNPOINT_REFUSED;
  case RunError::Cause::Misuse: return UNPOINT_WRONG_USAGE;
  case RunError::Cause::NoDevice: return UNPOINT_NO_DEVICE;
  case RunError::Cause::OutOfMemory: return UNPOINT_SYSTEM_ERROR;
  case RunError::Cause::Lost: return UNPOINT_DEVICE_LOST;
  case RunError::Cause::TimedOut: return UNPOINT_TIMED_OUT;
  case RunError::Cause::Interrupted: return UNPOINT_CANCELLED;
  }
  return UNPOINT_INTERNAL_ERROR;
}

UnpointStatus noted(UnpointStatus status, const char *message) noexcept try {
  lastMessage = message;
  return status;
} catch (const std::bad_alloc &) {
  lastMessage.clear();
  return status;
}

} // namespace

UnpointStatus statusOfException() noexcept try { throw; } catch (const RunError &error) {
  return noted(statusOf(error.cause), error.what());
} catch (const Failure &failure) {
  return noted(failure.status, failure.what());
} catch (const std::bad_alloc &) {
  return noted(UNPOINT_SYSTEM_ERROR, "out of memory");
} catch (const std::exception &error) {
  return noted(UNPOINT_SYSTEM_ERROR, error.what());
}

} // namespace unpoint::api

const char *unpoint_error() { return unpoint::api::lastMessage.c_str(); }
