#pragma once

#include "device/buffer.h"
#include "device/descriptors.h"
#include "device/event.h"

#include <functional>
#include <unordered_set>

namespace unpoint::device {

/// What one command does to a buffer or an image.
struct Touch {
  const void *object; ///< its Vulkan handle
  bool writes;
  uint64_t start = 0;
  uint64_t end = UINT64_MAX;
};

inline Touch touchOf(const BufferView &view, bool writes) {
  return {view.buffer->handle, writes, view.offset, view.end()};
}

/// One command buffer, and all that must live until it has run. It sees what earlier batches wrote, and the host sees
/// what it wrote. It goes round: `begin`, `submit`, `retire`.
class Batch {
public:
  explicit Batch(std::shared_ptr<Context> owner);
  Batch(const Batch &) = delete;
  Batch &operator=(const Batch &) = delete;
  ~Batch() { release(); }

  void begin();
  void submit();
  /// Once its fence is signalled. Calls what `whenDone` was given.
  void retire();

  void retain(const std::shared_ptr<const Resource> &resource);
  /// Comes before each command, and adds a barrier if that conflicts with one since the last.
  void order(std::span<const Touch> touches);
  /// Mapped memory that starts with `content`, then zeros. Its offset suits any use.
  BufferView stage(uint64_t size, std::span<const uint8_t> content = {});
  /// Memory of the device, with undefined content.
  BufferView scratch(uint64_t size);
  void whenDone(std::function<void()> call) { completions.push_back(std::move(call)); }

  /// Whether it is time to let the device start.
  bool isFull() const;

  const std::shared_ptr<Context> context;
  VkCommandBuffer commands = VK_NULL_HANDLE;
  std::shared_ptr<const Fence> fence;
  DescriptorSets descriptors;

private:
  void addBarrier(VkPipelineStageFlags laterStages);
  void release();

  Owned<VkCommandPool> pool;
  std::unordered_set<std::shared_ptr<const Resource>> retained;
  std::vector<Touch> sinceBarrier;
  std::vector<std::function<void()>> completions;
  std::shared_ptr<Buffer> arena; ///< that small pieces of staging come from
  uint64_t arenaUsed = 0;
  uint64_t heldBytes = 0;
  uint32_t commandCount = 0;
};

} // namespace unpoint::device
