// The API's errors.
#include "cudart/calls.h"

namespace unpoint::cudart {
namespace {

thread_local cudaError_t lastError = cudaSuccess;

cudaError_t codeOfException() try { throw; } catch (const Error &error) {
  if (*error.what()) tell(Severity::Error, error.what());
  return error.code;
} catch (const api::Failure &failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  failSession(cudaErrorInvalidKernelImage);
  return cudaErrorInvalidKernelImage;
} catch (const RunError &error) {
  tell(Severity::Error, error.what());
  using enum RunError::Cause;
  if (error.cause == NoDevice) return cudaErrorNoDevice;
  if (error.cause == OutOfMemory) return cudaErrorMemoryAllocation;
  const cudaError_t code = error.cause == Refusal ? cudaErrorLaunchOutOfResources : cudaErrorLaunchFailure;
  failSession(code);
  return code;
} catch (const std::bad_alloc &) {
  return cudaErrorMemoryAllocation;
} catch (const std::exception &error) {
  tell(Severity::Error, error.what());
  return cudaErrorUnknown;
}

std::pair<const char *, const char *> describe(cudaError_t code) {
  switch (code) {
#define X(name, number, text)                                                                                          \
  case name: return {#name, text};
#include <unpoint_cuda/errors.def>
#undef X
  }
  return {"unrecognized error code", "unrecognized error code"};
}

} // namespace

cudaError_t guarded(const std::function<void()> &work) noexcept {
  static std::recursive_mutex mutex;
  static_assert(std::is_trivially_destructible_v<std::recursive_mutex>, "the program's destructors may make calls");
  const api::ThreadCancellationOff untilTheEnd;
  const std::scoped_lock lock(mutex);
  try {
    work();
    return cudaSuccess;
  } catch (const std::exception &) {
    const cudaError_t code = codeOfException();
    return code == cudaErrorNotReady ? code : lastError = code;
  }
}

} // namespace unpoint::cudart

using namespace unpoint::cudart;

cudaError_t cudaPeekAtLastError() {
  guarded([] { require(!failureOfSession(), failureOfSession()); });
  return lastError;
}

cudaError_t cudaGetLastError() {
  cudaPeekAtLastError();
  return std::exchange(lastError, cudaSuccess);
}

const char *cudaGetErrorName(cudaError_t code) { return describe(code).first; }
const char *cudaGetErrorString(cudaError_t code) { return describe(code).second; }
