#pragma once

#include "device/context.h"

namespace unpoint::device {

constexpr VkMemoryPropertyFlags hostMemory = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags unifiedMemory =
    hostMemory | VK_MEMORY_PROPERTY_HOST_CACHED_BIT | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;

/// Memory from the allocator's blocks. Beyond its size there is room to round that up to 16 bytes.
class Buffer : public Resource {
public:
  enum class Place : uint8_t { Device, Host };

  /// It starts with `start`, then zeros.
  Buffer(std::shared_ptr<Context> owner, uint64_t size, std::span<const uint8_t> start = {});
  /// Its content is undefined. On the host it is mapped, and cached if the device allows.
  Buffer(std::shared_ptr<Context> owner, uint64_t size, Place place);
  /// The host's, for storage and for copies both ways, which must outlive this. It has no room beyond its size.
  Buffer(std::shared_ptr<Context> owner, VkBuffer handle, uint64_t size);
  struct HostPages {
    std::span<uint8_t> bytes;
  };
  /// Uses them in place, so they must outlive this. They start and end at the adapter's `importAlignment`.
  Buffer(std::shared_ptr<Context> owner, HostPages pages);
  ~Buffer();

  bool isHosts() const { return !allocation && !*imported; }

  const uint64_t size;
  VkBuffer handle = VK_NULL_HANDLE;
  uint8_t *mapped = nullptr; ///< if the host can reach it

  /// What the first queue to use it must write, followed by zeros, because the host could not.
  std::optional<Bytes> pendingStart;
  Once start;

private:
  VmaAllocation_T *allocation = nullptr;
  Owned<VkDeviceMemory> imported;
  Owned<VkBuffer> overImported;
};

struct BufferView {
  BufferView() = default;
  BufferView(std::shared_ptr<Buffer> whole) : buffer(std::move(whole)), size(buffer->size) {}

  /// Throws a `RunError` unless it lies within this one.
  BufferView part(uint64_t start, uint64_t bytes) const;
  /// On the device, which must have the feature for that.
  uint64_t address() const;
  uint64_t first() const { return offset - lead; }
  uint64_t end() const { return offset + size; }
  bool overlaps(const BufferView &other) const {
    return buffer->handle == other.buffer->handle && first() < other.end() && other.first() < end();
  }

  std::shared_ptr<Buffer> buffer;
  uint64_t offset = 0;
  uint64_t size = 0;
  uint64_t lead = 0; ///< how many bytes before it a kernel may reach, as it may from a pointer into an array
};

} // namespace unpoint::device
