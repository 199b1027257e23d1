#include "cudart/memory.h"

#include "abi/alignment.h"
#include "device/allocator.h"

#include <sys/mman.h>
#include <unistd.h>

namespace unpoint::cudart {
namespace {

constexpr uint64_t sharedBlockBytes = 128 << 20; ///< Vulkan binds so many everywhere
constexpr uint64_t allocationAlignment = 256;
constexpr uint32_t endOfNumbers = 0x7f00; ///< Linux has the stack and the libraries above

uintptr_t bitsOf(const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }

} // namespace

Memory::Block::~Block() {
  buffer.reset();
  if (parts) vmaClearVirtualBlock(parts);
  vmaDestroyVirtualBlock(parts);
  if (!addresses.empty()) munmap(addresses.data(), addresses.size());
}

uint64_t Memory::hostAlignment() const {
  if (!context->adapter.importAlignment)
    throw Error(cudaErrorNotSupported, context->adapter.info.name, " cannot use the host's memory: it lacks ",
                VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
  return std::max<uint64_t>(context->adapter.importAlignment, getpagesize());
}

std::shared_ptr<Memory::Block> Memory::reserve(uint64_t bytes, bool isAccessible) {
  auto block = std::make_shared<Block>();
  for (uint32_t tries = firstBufferRegion; tries < endOfNumbers; ++tries) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is the point
    auto *wanted = reinterpret_cast<uint8_t *>(uintptr_t{nextNumber} << 32);
    if (++nextNumber == endOfNumbers) nextNumber = firstBufferRegion;
    if (mmap(wanted, bytes, isAccessible ? PROT_READ | PROT_WRITE : PROT_NONE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) != wanted)
      continue;
    block->addresses = {wanted, bytes};
    return block;
  }
  throw Error(cudaErrorMemoryAllocation, "the process has no addresses left for a block of ", bytes, " bytes");
}

void Memory::attach(const std::shared_ptr<Block> &block, std::shared_ptr<device::Buffer> buffer) {
  numbers->assign(buffer, bitsOf(block->addresses.data()) >> 32);
  block->buffer = std::move(buffer);
  blocks.push_back(block);
}

std::shared_ptr<Memory::Block> Memory::addBlock(uint64_t bytes, bool isOnHost) {
  using device::Buffer;
  const std::shared_ptr<Block> block = reserve(isOnHost ? alignUp(bytes, hostAlignment()) : bytes, isOnHost);
  block->isOnHost = isOnHost;
  attach(block, isOnHost ? std::make_shared<Buffer>(context, Buffer::HostPages{block->addresses})
                         : std::make_shared<Buffer>(context, bytes, Buffer::Place::Device));
  return block;
}

const Memory::Allocation &Memory::allocate(uint64_t size, cudaMemoryType type, bool isAlone) {
  if (const uint64_t most = context->adapter.largestAllocation; size > most)
    throw Error(cudaErrorMemoryAllocation, "a block of ", size, " bytes is too large: ", context->adapter.info.name,
                " allocates at most ", most);
  const bool isOnHost = type != cudaMemoryTypeDevice;
  Allocation allocation{.size = size, .type = type};
  if (isAlone || keepsApart || size >= sharedBlockBytes / 2) {
    allocation.block = addBlock(alignUp(size, sizeof(uint32_t)), isOnHost);
    return allocations[allocation.address()] = allocation;
  }
  // With one byte more, its end is not the start of the next.
  const VmaVirtualAllocationCreateInfo request{.size = size + 1, .alignment = allocationAlignment};
  const auto takePart = [&](const std::shared_ptr<Block> &block) {
    allocation.block = block;
    return block->parts && block->isOnHost == isOnHost &&
           vmaVirtualAllocate(block->parts, &request, &allocation.part, &allocation.offset) == VK_SUCCESS;
  };
  while (std::ranges::none_of(blocks, takePart)) {
    const VmaVirtualBlockCreateInfo whole{.size = sharedBlockBytes};
    device::check(vmaCreateVirtualBlock(&whole, &addBlock(sharedBlockBytes, isOnHost)->parts), "allocate memory");
  }
  return allocations[allocation.address()] = allocation;
}

const Memory::Allocation &Memory::registerHost(void *start, uint64_t size, cudaMemoryType type) {
  const auto next = allocations.upper_bound(start);
  const auto earlier = find(start);
  require((!earlier || earlier->second == earlier->first->size) &&
              (next == allocations.end() || bitsOf(next->first) - bitsOf(start) >= size),
          cudaErrorHostMemoryAlreadyRegistered);
  const uint64_t offset = bitsOf(start) % hostAlignment();
  const std::span pages(static_cast<uint8_t *>(start) - offset, alignUp(offset + size, hostAlignment()));
  const Allocation allocation{reserve(pages.size(), false), offset, size, type, nullptr, true};
  allocation.block->isOnHost = true;
  attach(allocation.block, std::make_shared<device::Buffer>(context, device::Buffer::HostPages{pages}));
  return allocations[start] = allocations[allocation.address()] = allocation;
}

void Memory::release(const void *start) {
  const Allocation allocation = allocations.at(start);
  allocations.erase(start);
  allocations.erase(allocation.address());
  if (allocation.part)
    vmaVirtualFree(allocation.block->parts, allocation.part);
  else
    std::erase(blocks, allocation.block);
}

std::optional<std::pair<const Memory::Allocation *, uint64_t>> Memory::find(const void *pointer) const {
  const auto next = allocations.upper_bound(pointer);
  if (next == allocations.begin()) return std::nullopt;
  const auto &[start, allocation] = *std::prev(next);
  const uint64_t distance = bitsOf(pointer) - bitsOf(start);
  return distance <= allocation.size ? std::optional(std::pair(&allocation, distance)) : std::nullopt;
}

std::optional<device::BufferView> Memory::viewFrom(const void *pointer) const {
  const auto found = find(pointer);
  if (!found) return std::nullopt;
  const auto [allocation, distance] = *found;
  device::BufferView view =
      device::BufferView(allocation->block->buffer).part(allocation->offset + distance, allocation->size - distance);
  view.lead = distance;
  return view;
}

std::vector<device::BufferView> Memory::reachable() const {
  const uint64_t most = std::min<uint64_t>(context->adapter.limits.maxStorageBufferRange, maxBufferBytes);
  std::vector<device::BufferView> views;
  if (keepsApart) {
    for (const auto &[start, allocation] : allocations)
      if (allocation.block->isReachable && allocation.size <= most && start == allocation.address())
        views.push_back(*viewFrom(start));
  } else {
    for (const std::shared_ptr<Block> &block : blocks)
      if (block->isReachable && block->buffer->size <= most) views.emplace_back(block->buffer);
  }
  return views;
}

uint64_t Memory::bytesInUse() const {
  uint64_t bytes = 0;
  for (const auto &[start, allocation] : allocations) bytes += allocation.block->isOnHost ? 0 : allocation.size;
  return bytes;
}

} // namespace unpoint::cudart
