#pragma once

#include "cudart/kernels.h"

#include <functional>

namespace unpoint::cudart {

// CUDA's own limits.
constexpr uint32_t mostThreadsInBlock = 1024, mostBlockDepth = 64, mostGridHeight = 65535, mostSharedBytes = 163 * 1024;

using Work = std::function<void()>;

/// The device, and all that `cudaDeviceReset` destroys. Every stream is the one queue: the order of the calls is one
/// of those that streams and events allow.
struct Session {
  explicit Session(const UnpointDevice &device);

  /// Does the work now, unless the stream is being captured.
  void submit(cudaStream_t stream, Work work);
  /// Waits for all work, delivers what it printed, and throws if it has failed.
  void synchronize();

  const UnpointDevice &device;
  Memory memory;
  runtime::Reports reports;
  Kernels kernels{*this};
  device::Queue queue;                      ///< after all that its work uses
  cudaError_t failure = cudaSuccess;        ///< of a kernel. Every later call gives it
  std::shared_ptr<const device::Event> end; ///< of all its work, if that has been marked
  bool isIdle = true;
  std::chrono::steady_clock::time_point lastFlush;
};

/// The first call opens the device.
const UnpointDevice &openDevice();
/// Throws if a kernel has failed.
Session &session();
void resetSession();
/// Makes every later call give this, so that a program cannot go on with what a kernel never wrote.
void failSession(cudaError_t code);
cudaError_t failureOfSession();

/// Writes to standard error.
void tell(Severity severity, std::string message, const SourcePosition &position = {});

} // namespace unpoint::cudart

// The API's handles. NOLINTBEGIN(readability-identifier-naming)
struct CUgraph_st {
  std::deque<unpoint::cudart::Work> nodes; ///< each after those that it depends on
};

struct CUstream_st {
  cudaGraph_t capture = nullptr;
};
// NOLINTEND(readability-identifier-naming)

namespace unpoint::cudart {

/// Also takes the names of the default stream.
CUstream_st &streamOf(cudaStream_t stream);

} // namespace unpoint::cudart
