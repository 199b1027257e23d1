#include "device/context.h"

#include "abi/error.h"
#include "device/allocator.h"
#include "device/buffer.h"

#include <algorithm>

namespace unpoint::device {

Context::Context(Adapter chosen, DiskCache cache)
    : adapter(std::move(chosen)), vk(*adapter.instance), cache(std::move(cache)), handle(openDevice(adapter)),
      isOwned(true) {
  vk.vkGetDeviceQueue(handle, adapter.queueFamily, 0, &queue);
  try {
    createAllocator();
  } catch (...) {
    vk.vkDestroyDevice(handle, nullptr);
    throw;
  }
}

Context::Context(Adapter chosen, VkDevice device, VkQueue queue)
    : adapter(std::move(chosen)), vk(*adapter.instance), cache(DiskCache::fromEnvironment()), handle(device),
      isOwned(false), queue(queue) {
  createAllocator();
}

Context::~Context() {
  if (isStuck()) {
    // Destroying the instance would unload a driver whose threads still run.
    [[maybe_unused]] const auto *keptForGood = new (std::nothrow) std::shared_ptr(adapter.instance);
    return; // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks)
  }
  vmaDestroyAllocator(allocator);
  if (isOwned) vk.vkDestroyDevice(handle, nullptr);
}

void Context::createAllocator() {
  const VmaVulkanFunctions functions{vk.vkGetInstanceProcAddr, vk.vkGetDeviceProcAddr};
  const VmaAllocatorCreateInfo info{
      .flags = adapter.info.features.has(Feature::Addresses) ? VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT : 0U,
      .physicalDevice = adapter.handle,
      .device = handle,
      .pVulkanFunctions = &functions,
      .instance = vk.handle,
      .vulkanApiVersion = VK_API_VERSION_1_1};
  check(vmaCreateAllocator(&info, &allocator), "set up its memory");
  VkPhysicalDeviceMemoryProperties memory;
  vk.vkGetPhysicalDeviceMemoryProperties(adapter.handle, &memory);
  isUnified = std::ranges::any_of(std::span(memory.memoryTypes, memory.memoryTypeCount), [](const VkMemoryType &type) {
    return (type.propertyFlags & unifiedMemory) == unifiedMemory;
  });
}

void Context::checkAlive() const {
  if (isStuck())
    throw RunError(concat("the device did not finish within ", timeLimit.load().count(), " ms"),
                   RunError::Cause::TimedOut);
  check(failure, "finish the kernel");
}

void Context::noteFailure(VkResult result, const char *action) {
  VkResult none = VK_SUCCESS;
  if (result == VK_TIMEOUT || result == VK_ERROR_DEVICE_LOST) failure.compare_exchange_strong(none, result);
  checkAlive();
  check(result, action);
}

void Context::submit(VkCommandBuffer commands, VkFence fence) {
  checkAlive();
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  const std::scoped_lock lock(submitting);
  if (const VkResult result = vk.vkQueueSubmit(queue, 1, &info, fence); result != VK_SUCCESS)
    noteFailure(result, "start the kernel");
}

bool Context::isSignalled(VkFence fence) {
  const VkResult result = vk.vkGetFenceStatus(handle, fence);
  noteFailure(result == VK_NOT_READY ? VK_SUCCESS : result, "finish the kernel");
  return result == VK_SUCCESS;
}

void Context::wait(VkFence fence, bool isInterruptible) {
  using std::chrono::nanoseconds;
  checkAlive();
  const nanoseconds limit = timeLimit.load();
  uint64_t left = limit.count() ? limit.count() : UINT64_MAX;
  const uint64_t longest = isInterruptible && interrupt.asks ? nanoseconds(Interrupt::period).count() : left;
  while (true) {
    const uint64_t slice = std::min(left, longest);
    const VkResult result = vk.vkWaitForFences(handle, 1, &fence, VK_TRUE, slice);
    left -= slice;
    if (result != VK_TIMEOUT || !left) return noteFailure(result, "finish the kernel");
    interrupt.check();
  }
}

} // namespace unpoint::device
