// Finding a device, learning what it can do, and opening it.
#pragma once

#include "device/vulkan.h"
#include "unpoint/runtime.h"

namespace unpoint::device {

/// A physical device with Vulkan 1.1 and a compute queue.
struct Adapter {
  std::shared_ptr<const Instance> instance;
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  DeviceInfo info;
  VkPhysicalDeviceLimits limits{};
  uint32_t queueFamily = 0;
  uint32_t timestampBits = 0;
  std::string build = {}; ///< differs between drivers, or their versions, that cannot share compiled pipelines
  uint64_t largestAllocation = 0;
  uint64_t importAlignment = 0;     ///< of the host's memory that it can use in place; 0 if it can use none
  bool fillsSubgroups = false;      ///< a pipeline can demand full ones
  uint32_t mostPinnedSubgroups = 0; ///< in a workgroup, where a pipeline must demand its width; 0 if it need not
  bool canDraw = false;
  bool fragmentsCanWrite = false; ///< to buffers and textures
  /// The SPIR-V capabilities of vertex and fragment stages that it lacks, each with the name of Vulkan's feature.
  std::map<uint32_t, std::string_view> lackedCapabilities;
};

std::vector<Adapter> adaptersOf(const std::shared_ptr<const Instance> &instance);

/// Of a device that the host has opened with only the `enabled` features. Throws a `RunError` if it cannot serve.
Adapter adapterOf(const std::shared_ptr<const Instance> &instance, VkPhysicalDevice device, uint32_t queueFamily,
                  FeatureSet enabled);

/// See the constructor of `Device`.
Adapter chooseAdapter(std::string_view choice);

/// With every feature that a shader can use, and one queue. The caller destroys it.
VkDevice openDevice(const Adapter &adapter);

} // namespace unpoint::device
