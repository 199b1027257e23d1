// The API's streams, events and launches.
#include "cudart/calls.h"

using namespace unpoint;
using namespace unpoint::cudart;

struct CUevent_st { // NOLINT(readability-identifier-naming)
  bool keepsTime = true;
  std::shared_ptr<const device::Event> mark; ///< none until it is recorded
  cudaGraph_t capture = nullptr;             ///< that it was recorded in
};

namespace {

struct Configuration {
  dim3 grid, block;
  size_t sharedBytes;
  cudaStream_t stream;
};
/// The arguments of one launch may hold another.
thread_local std::vector<Configuration> configurations;

CUevent_st &eventOf(cudaEvent_t event) { return given(event, cudaErrorInvalidResourceHandle); }

std::shared_ptr<const device::Event> markEnd() {
  Session &own = session();
  own.end = own.queue.mark();
  own.queue.flush();
  return own.end;
}

void refuseCapture(cudaStream_t stream) { require(!streamOf(stream).capture, cudaErrorStreamCaptureUnsupported); }

} // namespace

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  return guarded([&] { given(stream) = new CUstream_st; });
}
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned /*flags*/) { return cudaStreamCreate(stream); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned /*flags*/, int /*priority*/) {
  return cudaStreamCreate(stream);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  for (int *bound : {least, greatest})
    if (bound) *bound = 0;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return guarded([&] {
    require(stream == &streamOf(stream), cudaErrorInvalidResourceHandle);
    refuseCapture(stream);
    delete stream;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return guarded([&] {
    refuseCapture(stream);
    session().synchronize();
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return guarded([&] {
    refuseCapture(stream);
    if (!session().isIdle) require((session().end ? session().end : markEnd())->isDone(), cudaErrorNotReady);
    session().synchronize();
  });
}

/// The event is earlier in the one queue. If it is part of a capture, the stream joins that.
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return guarded([&] {
    const auto isOpen = [&](const CUstream_st *other) { return other->capture == event->capture; };
    if (!eventOf(event).capture || streamOf(stream).capture || std::ranges::none_of(capturingStreams(), isOpen)) return;
    streamOf(stream).capture = event->capture;
    capturingStreams().push_back(&streamOf(stream));
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *user) {
  return guarded([&] { session().submit(stream, callOf({&given(function), user})); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *user, unsigned /*flags*/) {
  return guarded([&] {
    refuseCapture(stream);
    given(callback)(stream, cudaStreamSynchronize(stream), user);
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return guarded([&] { given(event) = new CUevent_st{!(flags & cudaEventDisableTiming)}; });
}
cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return guarded([&] {
    openDevice();
    delete &eventOf(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return guarded([&] {
    eventOf(event).capture = streamOf(stream).capture;
    if (!event->capture) event->mark = markEnd();
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return guarded([&] {
    require(!eventOf(event).mark || event->mark->isDone(), cudaErrorNotReady);
    if (event->mark == session().end) session().synchronize();
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return guarded([&] {
    if (eventOf(event).mark) session().synchronize();
  });
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return guarded([&] {
    session();
    for (cudaEvent_t event : {start, end}) {
      require(eventOf(event).keepsTime && event->mark, cudaErrorInvalidResourceHandle);
      require(event->mark->isDone(), cudaErrorNotReady);
    }
    const std::optional<double> seconds = end->mark->secondsSince(*start->mark);
    if (!seconds) throw Error(cudaErrorNotSupported, "the device has no clock");
    given(milliseconds) = static_cast<float>(1000 * *seconds);
  });
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes,
                             cudaStream_t stream) {
  return guarded([&] {
    session().submit(stream, launchOf({const_cast<void *>(kernel), grid, block,
                                       static_cast<unsigned>(std::min<size_t>(sharedBytes, UINT_MAX)), arguments}));
  });
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
  configurations.push_back({grid, block, sharedBytes, stream});
  return 0;
}

extern "C" [[gnu::visibility("default")]] cudaError_t
__cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes, cudaStream_t *stream) {
  // An empty grid makes the launch fail.
  const Configuration last = configurations.empty() ? Configuration{0, 0, 0, nullptr} : configurations.back();
  if (!configurations.empty()) configurations.pop_back();
  *grid = last.grid, *block = last.block, *sharedBytes = last.sharedBytes, *stream = last.stream;
  return cudaSuccess;
}
