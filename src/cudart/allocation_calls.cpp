// The API's allocations.
#include "abi/alignment.h"
#include "cudart/calls.h"

using namespace unpoint;
using namespace unpoint::cudart;

namespace {

constexpr size_t pitchAlignment = 256;

/// Pinned memory on a device that cannot use it in place is the host's alone.
std::set<void *> &unmappedBlocks() {
  static auto &blocks = *new std::set<void *>;
  return blocks;
}

void allocate(void **pointer, size_t bytes, cudaMemoryType type) {
  given(pointer) = nullptr;
  Memory &memory = session().memory;
  if (!bytes) return;
  if (type != cudaMemoryTypeHost || openDevice().context->adapter.importAlignment)
    *pointer = memory.allocate(bytes, type).address();
  else
    unmappedBlocks().insert(*pointer = operator new(bytes, std::align_val_t(pitchAlignment)));
}

const Memory::Allocation &allocationAt(const void *start, cudaError_t otherwise = cudaErrorInvalidValue) {
  const auto found = session().memory.find(start);
  require(found && !found->second, otherwise);
  return *found->first;
}

void release(void *pointer, bool isPinned) {
  session().synchronize();
  if (!pointer) return;
  if (isPinned && unmappedBlocks().erase(pointer)) return operator delete(pointer, std::align_val_t(pitchAlignment));
  const Memory::Allocation &allocation = allocationAt(pointer);
  require(!allocation.isRegistered && isPinned == (allocation.type == cudaMemoryTypeHost));
  session().memory.release(pointer);
}

size_t product(size_t one, size_t other) {
  require(!__builtin_mul_overflow(one, other, &one), cudaErrorMemoryAllocation);
  return one;
}

void refuseCapture(cudaStream_t stream) {
  if (streamOf(stream).capture) throw Error(cudaErrorStreamCaptureUnsupported, "a graph cannot allocate or free");
}

Registered<CudaImage::Variable> variableAt(const void *symbol) {
  require(registry().variables.contains(symbol), cudaErrorInvalidSymbol);
  return registry().variables.at(symbol);
}

} // namespace

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
  return guarded([&] { allocate(pointer, bytes, cudaMemoryTypeDevice); });
}
cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
  return guarded([&] { allocate(pointer, bytes, cudaMemoryTypeHost); });
}
cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned /*flags*/) { return cudaMallocHost(pointer, bytes); }
cudaError_t cudaFree(void *pointer) {
  return guarded([&] { release(pointer, false); });
}
cudaError_t cudaFreeHost(void *pointer) {
  return guarded([&] { release(pointer, true); });
}

cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned /*flags*/) {
  return guarded([&] { allocate(pointer, bytes, cudaMemoryTypeManaged); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pointer, cudaExtent extent) {
  return guarded([&] {
    given(pointer) = {nullptr, alignUp(extent.width, pitchAlignment), extent.width, extent.height};
    allocate(&pointer->ptr, product(product(pointer->pitch, extent.height), extent.depth), cudaMemoryTypeDevice);
  });
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
  return guarded([&] {
    given(pitch) = alignUp(width, pitchAlignment);
    allocate(pointer, product(*pitch, height), cudaMemoryTypeDevice);
  });
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
  return guarded([&] {
    refuseCapture(stream);
    allocate(pointer, bytes, cudaMemoryTypeDevice);
  });
}

/// Whatever uses the memory next comes later in the queue.
cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
  return guarded([&] {
    refuseCapture(stream);
    if (!pointer) return;
    require(allocationAt(pointer).type == cudaMemoryTypeDevice);
    session().memory.release(pointer);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int ordinal) {
  return guarded([&] {
    require(ordinal == 0, cudaErrorInvalidDevice);
    given(pool) = reinterpret_cast<cudaMemPool_t>(&session().memory);
  });
}

cudaError_t cudaHostRegister(void *start, size_t bytes, unsigned /*flags*/) {
  return guarded([&] {
    require(start && bytes);
    session().memory.registerHost(start, bytes, cudaMemoryTypeHost);
  });
}

cudaError_t cudaHostUnregister(void *start) {
  return guarded([&] {
    session().synchronize();
    require(allocationAt(start, cudaErrorHostMemoryNotRegistered).isRegistered, cudaErrorHostMemoryNotRegistered);
    session().memory.release(start);
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
  return guarded([&] {
    given(attributes) = {cudaMemoryTypeUnregistered, -1, nullptr, const_cast<void *>(pointer)};
    const auto found = session().memory.find(pointer);
    if (!found) return;
    const auto [allocation, distance] = *found;
    const Memory::Block &block = *allocation->block;
    *attributes = {allocation->type, 0, allocation->address() + distance,
                   block.isOnHost ? block.buffer->mapped + allocation->offset + distance : nullptr};
  });
}

cudaError_t cudaHostGetDevicePointer(void **pointer, void *host, unsigned /*flags*/) {
  return guarded([&] {
    const auto found = session().memory.find(host);
    require(found && found->first->block->isOnHost);
    given(pointer) = found->first->address() + found->second;
  });
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
  return guarded([&] {
    given(pointer) = session().kernels.addressOf(variableAt(symbol));
    allocationAt(*pointer).block->isReachable = true;
  });
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
  return guarded([&] { given(size) = variableAt(symbol).item->size; });
}

uint8_t *cudart::addressInVariable(const void *symbol, size_t offset, size_t bytes) {
  const Registered<CudaImage::Variable> variable = variableAt(symbol);
  require(offset <= variable.item->size && bytes <= variable.item->size - offset);
  return session().kernels.addressOf(variable) + offset;
}
