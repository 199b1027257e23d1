#include "device/vulkan.h"

#include "abi/error.h"

#include <algorithm>
#include <cstdlib>
#include <dlfcn.h>

namespace unpoint::device {
namespace {

PFN_vkGetInstanceProcAddr openLoader() {
  static void *const library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library)
    throw RunError("no Vulkan device: cannot load libvulkan.so.1 (on Debian, install libvulkan1)",
                   RunError::Cause::NoDevice);
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vkGetInstanceProcAddr"));
}

std::pair<std::string, RunError::Cause> describe(VkResult result) {
  using enum RunError::Cause;
  switch (result) {
  case VK_ERROR_OUT_OF_HOST_MEMORY: return {"out of host memory", OutOfMemory};
  case VK_ERROR_OUT_OF_DEVICE_MEMORY: return {"out of device memory", OutOfMemory};
  case VK_ERROR_DEVICE_LOST: return {"the device was lost, as happens when a kernel runs for too long", Lost};
  default: return {concat("VkResult ", static_cast<int>(result)), Refusal};
  }
}

} // namespace

Instance::Instance(const std::string &manifest) : vkGetInstanceProcAddr(openLoader()) {
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(vkGetInstanceProcAddr(nullptr, "vkCreateInstance"));
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "unpoint", .apiVersion = VK_API_VERSION_1_1};
  // Without this the loader hides drivers such as MoltenVK. One that does not know it hides none.
  const char *const portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  const VkInstanceCreateInfo plain{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstanceCreateInfo portable = plain;
  portable.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  portable.enabledExtensionCount = 1;
  portable.ppEnabledExtensionNames = &portability;

  if (!manifest.empty()) setenv("VK_ICD_FILENAMES", manifest.c_str(), /*overwrite=*/1);
  VkResult result = create(&portable, nullptr, &handle);
  if (result == VK_ERROR_EXTENSION_NOT_PRESENT) result = create(&plain, nullptr, &handle);
  if (!manifest.empty()) unsetenv("VK_ICD_FILENAMES");
  isOwned = result == VK_SUCCESS;
  if (isOwned)
    loadFunctions();
  else
    handle = VK_NULL_HANDLE;
}

Instance::Instance(PFN_vkGetInstanceProcAddr lookUp, VkInstance handle)
    : vkGetInstanceProcAddr(lookUp), handle(handle) {
  loadFunctions();
  if (!vkGetPhysicalDeviceProperties2) misuse("the instance must be for Vulkan 1.1 or later");
}

Instance::~Instance() {
  if (isOwned) vkDestroyInstance(handle, nullptr);
}

void Instance::loadFunctions() {
#define UNPOINT_LOAD(name) name = reinterpret_cast<PFN_##name>(vkGetInstanceProcAddr(handle, #name));
  UNPOINT_VULKAN_FUNCTIONS(UNPOINT_LOAD)
#undef UNPOINT_LOAD
}

void check(VkResult result, const char *action) {
  if (result == VK_SUCCESS) return;
  const auto [reason, cause] = describe(result);
  throw RunError(concat("the driver could not ", action, ": ", reason), cause);
}

} // namespace unpoint::device
