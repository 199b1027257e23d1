#include "runtime/objects.h"

#include "runtime/error.h"

#include <llvm/ADT/STLExtras.h>

namespace unpoint::runtime {

Objects::~Objects() {
  for (const auto &destroy : llvm::reverse(destructors)) destroy();
}

// Vulkan promises everything a device-local type, and every buffer a host-coherent one too.
VkDeviceMemory Objects::allocateMemory(const VkMemoryRequirements &needs, VkMemoryPropertyFlags kind) {
  VkPhysicalDeviceMemoryProperties memory;
  vk.vkGetPhysicalDeviceMemoryProperties(adapter.handle, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if (!(needs.memoryTypeBits >> type & 1) || (memory.memoryTypes[type].propertyFlags & kind) != kind) continue;
    const VkMemoryAllocateInfo request{
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type};
    return create(vk.vkAllocateMemory, vk.vkFreeMemory, request, "allocate memory");
  }
  fail("the device has no suitable memory");
}

std::pair<VkBuffer, VkDeviceMemory> Objects::allocateBuffer(VkDeviceSize size, VkBufferUsageFlags usage,
                                                            VkMemoryPropertyFlags kind) {
  usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
  VkBuffer buffer = create(vk.vkCreateBuffer, vk.vkDestroyBuffer, info, "create a buffer");
  VkMemoryRequirements needs;
  vk.vkGetBufferMemoryRequirements(device.handle, buffer, &needs);
  VkDeviceMemory memory = allocateMemory(needs, kind);
  check(vk.vkBindBufferMemory(device.handle, buffer, memory, 0), "bind a buffer");
  return {buffer, memory};
}

std::pair<VkBuffer, uint8_t *> Objects::allocateOnHost(std::span<const uint8_t> content, VkDeviceSize size) {
  const auto [buffer, memory] =
      allocateBuffer(size, 0, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  void *address = nullptr;
  check(vk.vkMapMemory(device.handle, memory, 0, size, 0, &address), "map a buffer");
  auto *mapped = static_cast<uint8_t *>(address);
  std::fill(llvm::copy(content, mapped), mapped + size, 0);
  return {buffer, mapped};
}

} // namespace unpoint::runtime
