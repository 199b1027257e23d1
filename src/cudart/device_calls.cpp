// The API's one device: its properties and limits.
#include "cudart/calls.h"

#include <thread>

using namespace unpoint;
using namespace unpoint::cudart;

namespace {

unsigned deviceFlags = 0;

const device::Adapter &adapterOf(int ordinal) {
  require(ordinal == 0, cudaErrorInvalidDevice);
  return openDevice().context->adapter;
}

size_t memoryOf(const device::Adapter &adapter) {
  VkPhysicalDeviceMemoryProperties memory;
  adapter.instance->vkGetPhysicalDeviceMemoryProperties(adapter.handle, &memory);
  VkDeviceSize most = 0;
  for (const VkMemoryHeap &heap : std::span(memory.memoryHeaps, memory.memoryHeapCount))
    if (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) most = std::max(most, heap.size);
  return most;
}

cudaDeviceProp propertiesOf(const device::Adapter &adapter) {
  const VkPhysicalDeviceLimits &limits = adapter.limits;
  const auto atMost = [](uint32_t own, uint32_t ofCuda) { return static_cast<int>(std::min(own, ofCuda)); };
  const bool isSoftware = adapter.info.kind == DeviceInfo::Kind::Software;
  cudaDeviceProp it{};
  adapter.info.name.copy(it.name, sizeof it.name - 1);
  it.major = 8;
  it.warpSize = 32;
  it.totalGlobalMem = memoryOf(adapter);
  // Libraries count on so much, and a buffer makes up for it.
  it.sharedMemPerBlock = it.sharedMemPerBlockOptin = it.sharedMemPerMultiprocessor =
      std::max(limits.maxComputeSharedMemorySize, 48U * 1024);
  it.maxThreadsPerBlock = atMost(limits.maxComputeWorkGroupInvocations, mostThreadsInBlock);
  for (size_t axis = 0; axis < 3; ++axis) {
    it.maxThreadsDim[axis] =
        atMost(limits.maxComputeWorkGroupSize[axis], axis < 2 ? mostThreadsInBlock : mostBlockDepth);
    it.maxGridSize[axis] = axis ? mostGridHeight : INT32_MAX;
  }
  it.integrated = isSoftware || adapter.info.kind == DeviceInfo::Kind::Integrated;
  it.canMapHostMemory = it.managedMemory = it.concurrentManagedAccess = adapter.importAlignment != 0;
  it.unifiedAddressing = it.deviceOverlap = it.asyncEngineCount = 1;
  it.memPitch = INT32_MAX;
  it.textureAlignment = it.surfaceAlignment = 256;
  it.texturePitchAlignment = 32;
  it.maxTexture1D = it.maxTexture1DLinear = 1 << 24; // a float can name each of so many
  std::ranges::fill(it.maxTexture2D, it.maxTexture1D);
  std::ranges::fill(it.maxTexture3D, it.maxTexture1D);

  // Vulkan does not tell these, and programs divide by them.
  it.multiProcessorCount = isSoftware ? std::max(1U, std::thread::hardware_concurrency()) : 32;
  it.maxThreadsPerMultiProcessor = 2 * it.maxThreadsPerBlock;
  it.maxBlocksPerMultiProcessor = 32;
  it.regsPerBlock = it.regsPerMultiprocessor = it.totalConstMem = 1 << 16;
  it.clockRate = it.memoryClockRate = 1'000'000;
  it.memoryBusWidth = 128;
  it.l2CacheSize = it.persistingL2CacheMaxSize = it.accessPolicyMaxWindowSize = 1 << 20;
  return it;
}

size_t attributeOf(const cudaDeviceProp &it, cudaDeviceAttr attribute) {
  switch (attribute) {
  case cudaDevAttrMaxThreadsPerBlock: return it.maxThreadsPerBlock;
  case cudaDevAttrMaxBlockDimX:
  case cudaDevAttrMaxBlockDimY:
  case cudaDevAttrMaxBlockDimZ: return it.maxThreadsDim[attribute - cudaDevAttrMaxBlockDimX];
  case cudaDevAttrMaxGridDimX:
  case cudaDevAttrMaxGridDimY:
  case cudaDevAttrMaxGridDimZ: return it.maxGridSize[attribute - cudaDevAttrMaxGridDimX];
  case cudaDevAttrMaxSharedMemoryPerBlock:
  case cudaDevAttrMaxSharedMemoryPerBlockOptin:
  case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return it.sharedMemPerBlock;
  case cudaDevAttrTotalConstantMemory: return it.totalConstMem;
  case cudaDevAttrWarpSize: return it.warpSize;
  case cudaDevAttrMaxRegistersPerBlock: return it.regsPerBlock;
  case cudaDevAttrClockRate: return it.clockRate;
  case cudaDevAttrMultiProcessorCount: return it.multiProcessorCount;
  case cudaDevAttrIntegrated: return it.integrated;
  case cudaDevAttrCanMapHostMemory:
  case cudaDevAttrManagedMemory:
  case cudaDevAttrConcurrentManagedAccess: return it.managedMemory;
  case cudaDevAttrComputeMode: return it.computeMode;
  case cudaDevAttrConcurrentKernels: return it.concurrentKernels;
  case cudaDevAttrMemoryClockRate: return it.memoryClockRate;
  case cudaDevAttrGlobalMemoryBusWidth: return it.memoryBusWidth;
  case cudaDevAttrL2CacheSize: return it.l2CacheSize;
  case cudaDevAttrMaxThreadsPerMultiProcessor: return it.maxThreadsPerMultiProcessor;
  case cudaDevAttrAsyncEngineCount: return it.asyncEngineCount;
  case cudaDevAttrUnifiedAddressing: return it.unifiedAddressing;
  case cudaDevAttrComputeCapabilityMajor: return it.major;
  case cudaDevAttrComputeCapabilityMinor: return it.minor;
  case cudaDevAttrCooperativeLaunch: return it.cooperativeLaunch;
  case cudaDevAttrMemoryPoolsSupported: return 1;
  }
  throw Error(cudaErrorInvalidValue);
}

const Registered<CudaImage::Kernel> &kernelAt(const void *address) {
  require(registry().kernels.contains(address), cudaErrorInvalidDeviceFunction);
  return registry().kernels.at(address);
}

} // namespace

cudaError_t cudaRuntimeGetVersion(int *version) {
  return guarded([&] { given(version) = CUDART_VERSION; });
}
cudaError_t cudaDriverGetVersion(int *version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaGetDeviceCount(int *count) {
  return guarded([&] {
    given(count) = 0;
    openDevice();
    *count = 1;
  });
}

cudaError_t cudaGetDevice(int *ordinal) {
  return guarded([&] { given(ordinal) = 0; });
}
cudaError_t cudaChooseDevice(int *ordinal, const cudaDeviceProp * /*wanted*/) { return cudaGetDevice(ordinal); }
cudaError_t cudaSetDevice(int ordinal) {
  return guarded([&] { adapterOf(ordinal); });
}
cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return guarded([&] { deviceFlags = flags; });
}
cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  return guarded([&] { given(flags) = deviceFlags; });
}
cudaError_t cudaDeviceSynchronize() {
  return guarded([] { session().synchronize(); });
}
cudaError_t cudaDeviceReset() { return guarded(resetSession); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int ordinal) {
  return guarded([&] { given(properties) = propertiesOf(adapterOf(ordinal)); });
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int ordinal) {
  return guarded([&] { given(value) = attributeOf(propertiesOf(adapterOf(ordinal)), attribute); });
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int ordinal, int peer) {
  return guarded([&] {
    adapterOf(ordinal | peer);
    given(can) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int /*peer*/, unsigned /*flags*/) {
  return guarded([] { throw Error(cudaErrorInvalidDevice); });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) { return cudaDeviceEnablePeerAccess(peer, 0); }

cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
  return guarded([&] {
    given(total) = memoryOf(adapterOf(0));
    given(free) = *total - std::min<size_t>(*total, session().memory.bytesInUse());
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return guarded([&] {
    require(limit != cudaLimitMallocHeapSize || !session().kernels.hasUsedHeap);
    session().kernels.setLimit(limit, value);
  });
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  return guarded([&] {
    const LoweringOptions usual;
    std::map<cudaLimit, size_t> all = session().kernels.limits;
    all.insert({{cudaLimitMallocHeapSize, usual.heapBytes},
                {cudaLimitPrintfFifoSize, usual.printBufferBytes},
                {cudaLimitStackSize, usual.dynamicStackBytes}});
    given(value) = all[limit];
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
  return guarded([&] {
    const auto [image, item] = kernelAt(kernel);
    const cudaDeviceProp device = propertiesOf(adapterOf(0));
    given(attributes) = {.sharedSizeBytes = item->sharedBytes, .maxThreadsPerBlock = device.maxThreadsPerBlock};
    if (item->mostThreads) attributes->maxThreadsPerBlock = std::min<int>(device.maxThreadsPerBlock, item->mostThreads);
    attributes->numRegs = device.regsPerMultiprocessor / device.maxThreadsPerMultiProcessor;
    attributes->ptxVersion = attributes->binaryVersion = image->architecture;
    attributes->maxDynamicSharedSizeBytes =
        device.sharedMemPerBlock - std::min<size_t>(device.sharedMemPerBlock, item->sharedBytes);
  });
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
  return guarded([&] {
    const uint64_t bytes = uint64_t{kernelAt(kernel).item->sharedBytes} + value;
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) checkSharedBytes(bytes);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int threads, size_t shared) {
  return guarded([&] {
    require(threads > 0);
    const cudaDeviceProp device = propertiesOf(adapterOf(0));
    const size_t bytes = std::max<size_t>(shared + kernelAt(kernel).item->sharedBytes, 1);
    given(blocks) = std::min({device.maxBlocksPerMultiProcessor, device.maxThreadsPerMultiProcessor / threads,
                              std::max<int>(device.sharedMemPerMultiprocessor / bytes, bytes <= mostSharedBytes)});
  });
}
