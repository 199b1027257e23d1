// The Vulkan loader, opened at run time.
#pragma once

#define VK_NO_PROTOTYPES
#define VK_ENABLE_BETA_EXTENSIONS // for the portability subset
#include <vulkan/vulkan_core.h>

#include <memory>
#include <string>
#include <vector>

// clang-format off
#define UNPOINT_VULKAN_FUNCTIONS(F)                                                                                    \
  F(vkDestroyInstance) F(vkEnumeratePhysicalDevices) F(vkEnumerateDeviceExtensionProperties)                           \
  F(vkGetPhysicalDeviceProperties) F(vkGetPhysicalDeviceProperties2) F(vkGetPhysicalDeviceFeatures2)                   \
  F(vkGetPhysicalDeviceMemoryProperties) F(vkGetPhysicalDeviceQueueFamilyProperties)                                   \
  F(vkGetPhysicalDeviceFormatProperties) F(vkGetPhysicalDeviceImageFormatProperties)                                   \
  F(vkGetDeviceProcAddr) F(vkCreateDevice) F(vkDestroyDevice) F(vkGetDeviceQueue) F(vkQueueSubmit) F(vkCreateFence)    \
  F(vkDestroyFence) F(vkWaitForFences) F(vkGetFenceStatus)                                                             \
  F(vkCreateImageView) F(vkDestroyImageView) F(vkCreateSampler) F(vkDestroySampler) F(vkCmdCopyBufferToImage)          \
  F(vkCmdCopyImageToBuffer)                                                                                            \
  F(vkCreateShaderModule) F(vkDestroyShaderModule) F(vkCreateComputePipelines) F(vkCreateGraphicsPipelines)            \
  F(vkDestroyPipeline) F(vkCreatePipelineCache) F(vkDestroyPipelineCache) F(vkGetPipelineCacheData)                    \
  F(vkCreatePipelineLayout) F(vkDestroyPipelineLayout) F(vkCreateDescriptorSetLayout) F(vkDestroyDescriptorSetLayout)  \
  F(vkGetPipelineExecutableStatisticsKHR) F(vkGetPipelineExecutableInternalRepresentationsKHR)                         \
  F(vkCreateDescriptorPool) F(vkResetDescriptorPool) F(vkDestroyDescriptorPool) F(vkAllocateDescriptorSets)            \
  F(vkUpdateDescriptorSets) F(vkCreateQueryPool) F(vkDestroyQueryPool) F(vkGetQueryPoolResults)                        \
  F(vkCreateCommandPool) F(vkResetCommandPool) F(vkDestroyCommandPool) F(vkAllocateCommandBuffers)                     \
  F(vkBeginCommandBuffer) F(vkEndCommandBuffer) F(vkCmdCopyBuffer) F(vkCmdFillBuffer) F(vkCmdPipelineBarrier)          \
  F(vkCmdBindPipeline) F(vkCmdBindDescriptorSets) F(vkCmdPushConstants) F(vkCmdDispatch) F(vkCmdResetQueryPool)        \
  F(vkCmdWriteTimestamp) F(vkGetBufferDeviceAddressKHR)                                                                \
  F(vkCreateBuffer) F(vkDestroyBuffer) F(vkGetBufferMemoryRequirements) F(vkAllocateMemory) F(vkFreeMemory)            \
  F(vkBindBufferMemory) F(vkGetMemoryHostPointerPropertiesEXT)                                                         \
  F(vkCreateRenderPass) F(vkDestroyRenderPass) F(vkCreateFramebuffer) F(vkDestroyFramebuffer) F(vkCmdBeginRenderPass)  \
  F(vkCmdEndRenderPass) F(vkCmdBindVertexBuffers) F(vkCmdBindIndexBuffer) F(vkCmdDraw) F(vkCmdDrawIndexed)
// clang-format on

namespace unpoint::device {

/// A `VkInstance` and its functions. `handle` is null if the loader found no driver.
struct Instance {
  /// With the path of a driver's library, the instance has that driver alone. Otherwise it has the system's.
  explicit Instance(const std::string &driver);
  /// The host's, which stays the host's to destroy.
  Instance(PFN_vkGetInstanceProcAddr lookUp, VkInstance handle);
  Instance(const Instance &) = delete;
  Instance &operator=(const Instance &) = delete;
  ~Instance();

  PFN_vkGetInstanceProcAddr vkGetInstanceProcAddr = nullptr;
  VkInstance handle = VK_NULL_HANDLE;
#define UNPOINT_DECLARE(name) PFN_##name name = nullptr;
  UNPOINT_VULKAN_FUNCTIONS(UNPOINT_DECLARE)
#undef UNPOINT_DECLARE

private:
  void loadFunctions();

  struct Unload {
    void operator()(void *library) const;
  };

  std::unique_ptr<void, Unload> library; ///< the driver, where it is used without the loader
  bool isOwned = false;
};

/// Throws a `RunError` unless `result` is success. `action` completes "the driver could not ...".
void check(VkResult result, const char *action);

/// Calls one of the functions that first give a count and then fill an array.
template <class Item, class Function, class... Arguments>
std::vector<Item> enumerate(Function function, Arguments... arguments) {
  uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  if (count) function(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

} // namespace unpoint::device
