// Preloaded into a CUDA program, this saves the first launch of each kernel, and ends the program when it has them
// all. suites/cuda_kernels.py is at the other end of the socket UNPOINT_RECORDER_SOCKET:
//
//   kernel NAME       It answers with a line of the arguments' sizes, where 0 stands for a pointer.
//   launch JSON       The memory that this names is in UNPOINT_RECORDER_FOLDER, as N.before and N.after.
#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <sstream>
#include <string>
#include <unistd.h>
#include <utility>
#include <vector>

#define NEXT(function) reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function))

namespace {

struct Kernel {
  std::string name;
  std::vector<size_t> sizes;
  bool isSaved = false;
};

/// An allocation, or a variable if it has a name.
struct Memory {
  const char *start;
  size_t size;
  std::string name, before, after;
};

struct State {
  std::recursive_mutex mutex;
  std::map<const void *, Kernel> kernels;
  std::map<const void *, std::string> variables;
  std::map<const char *, size_t> allocations;
  int socket = std::atoi(std::getenv("UNPOINT_RECORDER_SOCKET"));
  size_t filesSaved = 0, kernelsDone = 0;
};

/// Kernels are registered before this library's constructors need have run.
State &state() {
  static auto &all = *new State;
  return all;
}

void require(bool isSo, const char *what) {
  if (isSo) return;
  std::fprintf(stderr, "error: the recorder could not %s\n", what);
  _exit(1);
}

/// Frees need no watching, since a new allocation displaces whatever lay there.
cudaError_t noteAllocation(cudaError_t status, void **pointer, size_t size) {
  if (status != cudaSuccess || !size) return status;
  const std::lock_guard lock(state().mutex);
  auto &known = state().allocations;
  const auto *start = static_cast<const char *>(*pointer);
  known.erase(known.lower_bound(start), known.lower_bound(start + size));
  known[start] = size;
  return status;
}

std::optional<Memory> allocationOf(const char *pointer) {
  auto found = state().allocations.upper_bound(pointer);
  if (found == state().allocations.begin()) return std::nullopt;
  const auto [start, size] = *--found;
  return pointer <= start + size ? std::optional(Memory{start, size}) : std::nullopt;
}

std::vector<size_t> askForSizes(const std::string &kernel) {
  dprintf(state().socket, "kernel %s\n", kernel.c_str());
  std::stringstream line;
  for (char letter = 0; letter != '\n'; line << letter) require(read(state().socket, &letter, 1) == 1, "get an answer");
  std::vector<size_t> sizes;
  for (size_t size = 0; line >> size;) sizes.push_back(size);
  return sizes;
}

std::vector<Memory> memoryOf(const Kernel &kernel, void **arguments) {
  std::map<const char *, Memory> allocations;
  for (const size_t size : kernel.sizes) {
    const void *argument = *arguments++;
    if (size) continue;
    if (const auto found = allocationOf(*static_cast<const char *const *>(argument)))
      allocations[found->start] = *found;
  }
  std::vector<Memory> all;
  for (const auto &[start, allocation] : allocations) all.push_back(allocation);
  for (const auto &[symbol, name] : state().variables)
    if (size_t size = 0; cudaGetSymbolSize(&size, symbol) == cudaSuccess)
      all.push_back({static_cast<const char *>(symbol), size, name});
  return all;
}

void fetch(std::vector<Memory> &all, std::string Memory::*moment) {
  require(cudaDeviceSynchronize() == cudaSuccess, "wait for the device");
  for (Memory &memory : all) {
    (memory.*moment).resize(memory.size);
    char *to = (memory.*moment).data();
    const cudaError_t status = memory.name.empty()
                                   ? cudaMemcpy(to, memory.start, memory.size, cudaMemcpyDefault)
                                   : cudaMemcpyFromSymbol(to, memory.start, memory.size, 0, cudaMemcpyDeviceToHost);
    require(status == cudaSuccess, "read the device's memory");
  }
}

void save(size_t number, const char *suffix, const std::string &bytes) {
  std::ofstream file(std::getenv("UNPOINT_RECORDER_FOLDER") + ('/' + std::to_string(number)) + suffix);
  require(!!(file << bytes << std::flush), "write a file");
}

void report(const Kernel &kernel, dim3 grid, dim3 block, void **arguments, size_t shared,
            const std::vector<Memory> &all) {
  const int out = state().socket;
  dprintf(out, R"(launch {"kernel": "%s", "grid": [%u, %u, %u], "block": [%u, %u, %u], "shared": %zu, "arguments": [)",
          kernel.name.c_str(), grid.x, grid.y, grid.z, block.x, block.y, block.z, shared);
  for (size_t index = 0; index < kernel.sizes.size(); ++index) {
    const size_t size = kernel.sizes[index];
    dprintf(out, index ? ", \"" : "\"");
    for (size_t byte = 0; byte < (size ? size : sizeof(void *)); ++byte)
      dprintf(out, "%02x", static_cast<const unsigned char *>(arguments[index])[byte]);
    dprintf(out, "\"");
  }
  dprintf(out, R"(], "memory": [)");
  for (const Memory &memory : all) {
    const size_t number = state().filesSaved++;
    save(number, ".before", memory.before);
    save(number, ".after", memory.after);
    dprintf(out, R"(%s{"file": %zu, "name": "%s", "start": %zu, "size": %zu})", &memory == all.data() ? "" : ", ",
            number, memory.name.c_str(), reinterpret_cast<size_t>(memory.start), memory.size);
  }
  dprintf(out, "]}\n");
}

} // namespace

extern "C" {

void __cudaRegisterFunction(const void *image, const void *address, const char *name) {
  state().kernels[address].name = name;
  NEXT(__cudaRegisterFunction)(image, address, name);
}

void __cudaRegisterVar(const void *image, const void *address, const char *name) {
  state().variables[address] = name;
  NEXT(__cudaRegisterVar)(image, address, name);
}

cudaError_t cudaMalloc(void **pointer, size_t size) {
  return noteAllocation(NEXT(cudaMalloc)(pointer, size), pointer, size);
}

cudaError_t cudaMallocHost(void **pointer, size_t size) {
  return noteAllocation(NEXT(cudaMallocHost)(pointer, size), pointer, size);
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags) {
  return noteAllocation(NEXT(cudaHostAlloc)(pointer, size, flags), pointer, size);
}

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream) {
  return noteAllocation(NEXT(cudaMallocAsync)(pointer, size, stream), pointer, size);
}

cudaError_t cudaLaunchKernel(const void *address, dim3 grid, dim3 block, void **arguments, size_t shared,
                             cudaStream_t stream) {
  const std::lock_guard lock(state().mutex);
  const auto launch = [&] { return NEXT(cudaLaunchKernel)(address, grid, block, arguments, shared, stream); };
  Kernel &kernel = state().kernels.at(address);
  if (std::exchange(kernel.isSaved, true)) return launch();
  kernel.sizes = askForSizes(kernel.name);

  std::vector<Memory> all = memoryOf(kernel, arguments);
  fetch(all, &Memory::before);
  require(launch() == cudaSuccess, "launch a kernel");
  fetch(all, &Memory::after);
  report(kernel, grid, block, arguments, shared, all);
  if (++state().kernelsDone == state().kernels.size()) _exit(0);
  return cudaSuccess;
}

} // extern "C"
