// The Vulkan Memory Allocator, which gets its functions from the loader at run time.
#pragma once

#include "device/vulkan.h"

#define VMA_STATIC_VULKAN_FUNCTIONS 0
#define VMA_DYNAMIC_VULKAN_FUNCTIONS 1
#define VMA_STATS_STRING_ENABLED 0
#define VMA_VULKAN_VERSION 1001000
#include <vk_mem_alloc.h>
