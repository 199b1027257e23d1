// A Vulkan device that the host has opened itself, on the first driver.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vulkan/vulkan_core.h>

#define REQUIRE(condition)                                                                                             \
  ((condition) ? void() : (std::fprintf(stderr, "line %d: %s\n", __LINE__, #condition), std::exit(1)))

struct OwnVulkan {
  OwnVulkan() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instanceInfo{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                            .pApplicationInfo = &application};
    REQUIRE(!vkCreateInstance(&instanceInfo, nullptr, &instance));
    uint32_t count = 1;
    REQUIRE(vkEnumeratePhysicalDevices(instance, &count, &physical) >= 0 && count);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queueInfo{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkDeviceCreateInfo deviceInfo{
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queueInfo};
    REQUIRE(!vkCreateDevice(physical, &deviceInfo, nullptr, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);
  }
  OwnVulkan(const OwnVulkan &) = delete;
  ~OwnVulkan() {
    vkDestroyDevice(device, nullptr);
    vkDestroyInstance(instance, nullptr);
  }

  VkInstance instance;
  VkPhysicalDevice physical;
  VkDevice device;
  VkQueue queue;
};

/// In the first type of memory, which on a software driver the host can map.
struct OwnBuffer {
  OwnBuffer(VkDevice device, VkDeviceSize size) : device(device) {
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = size,
                                  .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                           VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    REQUIRE(!vkCreateBuffer(device, &info, nullptr, &handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, handle, &needs);
    const VkMemoryAllocateInfo request{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    REQUIRE(!vkAllocateMemory(device, &request, nullptr, &memory) && !vkBindBufferMemory(device, handle, memory, 0));
    REQUIRE(!vkMapMemory(device, memory, 0, size, 0, &mapped));
  }
  OwnBuffer(const OwnBuffer &) = delete;
  ~OwnBuffer() {
    vkDestroyBuffer(device, handle, nullptr);
    vkFreeMemory(device, memory, nullptr);
  }

  VkDevice device;
  VkBuffer handle;
  VkDeviceMemory memory;
  void *mapped;
};
