/* For a host that has its own Vulkan device and buffers. They stay the host's, and must outlive all that uses them. */
#ifndef UNPOINT_VULKAN_H
#define UNPOINT_VULKAN_H

#include "device.h"

#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct UnpointVulkanDevice {
  PFN_vkGetInstanceProcAddr get_instance_proc_addr;
  VkInstance instance; /* for Vulkan 1.1 or later */
  VkPhysicalDevice physical_device;
  VkDevice device;
  /* The host must not use it during a call on one of this device's queues. Each batch has a barrier for all memory at
   * both ends, so after a flush the host's own work on it needs none. */
  VkQueue queue;
  uint32_t queue_family;
  const char *features; /* those that the host has enabled, as `--features` names them; null for none */
} UnpointVulkanDevice;

UnpointStatus unpoint_device_from_vulkan(const UnpointVulkanDevice *vulkan, UnpointDevice **device);
/* The buffer must allow storage and transfers both ways, and `size` must be a multiple of 4. For an argument of the
 * kind `uniform`, it must allow that too, and device addresses if the features have `addresses`. */
UnpointStatus unpoint_buffer_from_vulkan(UnpointDevice *device, VkBuffer handle, size_t size, UnpointBuffer **buffer);
/* The handle, and where this view starts in it. Use the buffer on a queue before you use the handle. */
VkBuffer unpoint_buffer_to_vulkan(const UnpointBuffer *buffer, VkDeviceSize *offset);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
