// Allocations, as parts of a few large buffers. Each buffer has a region's number, and the host keeps the addresses
// `number * 2³² + offset` free for it. So a pointer has the same bits in the host and in every kernel.
#pragma once

#include "cudart/error.h"
#include "runtime/region_numbers.h"

struct VmaVirtualBlock_T;
struct VmaVirtualAllocation_T;

namespace unpoint::cudart {

class Memory {
public:
  /// One buffer.
  struct Block {
    Block() = default;
    Block(const Block &) = delete;
    Block &operator=(const Block &) = delete;
    ~Block();

    std::shared_ptr<device::Buffer> buffer;
    std::span<uint8_t> addresses;
    VmaVirtualBlock_T *parts = nullptr; ///< if several allocations share it
    bool isOnHost = false;
    bool isReachable = true; ///< a pointer in memory may lead into it
  };

  struct Allocation {
    std::shared_ptr<Block> block;
    uint64_t offset = 0, size = 0;
    cudaMemoryType type = cudaMemoryTypeDevice;
    VmaVirtualAllocation_T *part = nullptr;
    bool isRegistered = false;

    /// As a kernel has it. For memory that the host registered, the host has another.
    uint8_t *address() const { return block->addresses.data() + offset; }
  };

  /// With `keepsApart`, no two allocations share a buffer, so that a kernel can know their bounds.
  Memory(std::shared_ptr<device::Context> context, std::shared_ptr<runtime::RegionNumbers> numbers, bool keepsApart)
      : context(std::move(context)), numbers(std::move(numbers)), keepsApart(keepsApart) {}

  /// With `isAlone`, it starts a buffer of its own.
  const Allocation &allocate(uint64_t size, cudaMemoryType type, bool isAlone = false);
  const Allocation &registerHost(void *start, uint64_t size, cudaMemoryType type);
  /// The device must have finished with it, if it is the host's memory.
  void release(const void *start);

  /// The one that the pointer is in or at the end of, and how far from its start.
  std::optional<std::pair<const Allocation *, uint64_t>> find(const void *pointer) const;
  /// From the pointer to the end of its allocation, with the rest of that as its lead.
  std::optional<device::BufferView> viewFrom(const void *pointer) const;
  /// All that a pointer in memory may lead into, and that a kernel can be bound to.
  std::vector<device::BufferView> reachable() const;
  uint64_t bytesInUse() const;
  bool hasHostBlocks() const { return std::ranges::any_of(blocks, &Block::isOnHost); }

private:
  std::shared_ptr<Block> reserve(uint64_t bytes, bool isAccessible);
  void attach(const std::shared_ptr<Block> &block, std::shared_ptr<device::Buffer> buffer);
  std::shared_ptr<Block> addBlock(uint64_t bytes, bool isOnHost);
  uint64_t hostAlignment() const;

  std::shared_ptr<device::Context> context;
  std::shared_ptr<runtime::RegionNumbers> numbers;
  bool keepsApart;
  uint32_t nextNumber = firstBufferRegion; ///< it comes round late, so that a freed pointer leads nowhere
  std::vector<std::shared_ptr<Block>> blocks;
  std::map<const void *, Allocation> allocations;
};

} // namespace unpoint::cudart
