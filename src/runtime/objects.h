#pragma once

#include "runtime/adapter.h"

#include <functional>

namespace unpoint::runtime {

/// Makes Vulkan objects, and destroys them when it ends.
class Objects {
public:
  explicit Objects(const LogicalDevice &device) : device(device), adapter(device.adapter), vk(*adapter.instance) {}
  Objects(const Objects &) = delete;
  Objects &operator=(const Objects &) = delete;
  ~Objects();

  template <class Handle> using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks *);

  template <class Handle> Handle own(Handle handle, Destroy<Handle> destroy) {
    destructors.emplace_back([this, handle, destroy] { destroy(device.handle, handle, nullptr); });
    return handle;
  }

  template <class Handle, class Info>
  Handle create(VkResult (*make)(VkDevice, const Info *, const VkAllocationCallbacks *, Handle *),
                Destroy<Handle> destroy, const Info &info, const char *action) {
    Handle handle = VK_NULL_HANDLE;
    check(make(device.handle, &info, nullptr, &handle), action);
    return own(handle, destroy);
  }

  VkDeviceMemory allocateMemory(const VkMemoryRequirements &needs, VkMemoryPropertyFlags kind);
  std::pair<VkBuffer, VkDeviceMemory> allocateBuffer(VkDeviceSize size, VkBufferUsageFlags usage,
                                                     VkMemoryPropertyFlags kind);
  /// A buffer for copies, with its address. It holds `content`, then zeros.
  std::pair<VkBuffer, uint8_t *> allocateOnHost(std::span<const uint8_t> content, VkDeviceSize size);

  const LogicalDevice &device;
  const Adapter &adapter;
  const Instance &vk;

private:
  std::vector<std::function<void()>> destructors;
};

} // namespace unpoint::runtime
