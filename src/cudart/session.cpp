#include "cudart/session.h"

#include "cudart/calls.h"
#include "device/fusing.h"

namespace unpoint::cudart {
namespace {

// None is destroyed at exit, since the program's own destructors may call the API.
UnpointDevice *opened = nullptr;
Session *current = nullptr;
bool isExiting = false;

/// Comes before the driver's own destructors.
void finishAtExit() {
  if (current && !current->failure) guarded([] { current->synchronize(); });
  isExiting = true;
}

bool checksBounds(const CudaImage &image) { return std::ranges::count(image.options, "--check-bounds"); }

} // namespace

void tell(Severity severity, std::string message, const SourcePosition &position) {
  std::fputs(render({.severity = severity, .position = position, .message = std::move(message)}).c_str(), stderr);
}

const UnpointDevice &openDevice() {
  require(!isExiting, cudaErrorCudartUnloading);
  if (!opened) {
    opened = new UnpointDevice{device::openAndProbe(device::chooseAdapter(""))};
    std::atexit(finishAtExit);
  }
  return *opened;
}

Session &session() {
  const UnpointDevice &device = openDevice();
  if (!current) current = new Session(device);
  require(!current->failure, current->failure);
  return *current;
}

void resetSession() {
  require(!isExiting, cudaErrorCudartUnloading);
  const std::unique_ptr<Session> ending(std::exchange(current, nullptr));
  if (ending && !ending->failure) guarded([&] { ending->synchronize(); });
}

cudaError_t failureOfSession() { return current ? current->failure : cudaSuccess; }

void failSession(cudaError_t code) {
  if (current) current->failure = code;
}

CUstream_st &streamOf(cudaStream_t stream) {
  static CUstream_st standard;
  static thread_local CUstream_st ofThread;
  return !stream || stream == cudaStreamLegacy ? standard : stream == cudaStreamPerThread ? ofThread : *stream;
}

Session::Session(const UnpointDevice &device)
    : device(device), memory(device.context, device.numbers, std::ranges::any_of(registry().images, checksBounds)),
      queue(device.context) {}

void Session::submit(cudaStream_t stream, Work work) {
  if (cudaGraph_t graph = streamOf(stream).capture) return graph->nodes.push_back(std::move(work));
  work();
  end = nullptr;
  isIdle = false;
  // The device should start while the host does something else, but a submission costs more than a launch. Where
  // the two share memory, the host may wait for this work with no further call.
  using namespace std::chrono_literals;
  if (const auto now = std::chrono::steady_clock::now(); now - lastFlush > 1ms || memory.hasHostBlocks()) {
    queue.flush();
    lastFlush = now;
  }
}

void Session::synchronize() {
  queue.finish();
  isIdle = true;
  lastFlush = {};
  const runtime::Reports taken = std::exchange(reports, {});
  std::fwrite(taken.printed.text.data(), 1, taken.printed.text.size(), stdout);
  if (taken.printed.lostCalls)
    tell(Severity::Warning,
         concat(taken.printed.lostCalls, " calls of printf were lost; raise cudaLimitPrintfFifoSize"));
  if (taken.fullHeap)
    tell(Severity::Warning, "the device's heap had no room for a block; raise cudaLimitMallocHeapSize");
  for (const Diagnostic &warning : taken.warnings) std::fputs(render(warning).c_str(), stderr);
  if (!taken.trap) return;
  std::fflush(stdout);
  std::fputs(render(*taken.trap).c_str(), stderr);
  failure =
      taken.trap->message.find("assertion failed") != std::string::npos ? cudaErrorAssert : cudaErrorLaunchFailure;
  throw Error(failure);
}

} // namespace unpoint::cudart
