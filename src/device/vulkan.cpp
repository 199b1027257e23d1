#include "device/vulkan.h"

#include "abi/error.h"

#include <algorithm>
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

PFN_vkGetInstanceProcAddr entryOfDriver(void *library) {
  uint32_t version = 5; // of the loader's interface to drivers: the first in which they take any `apiVersion`
  const auto negotiate =
      reinterpret_cast<VkResult (*)(uint32_t *)>(dlsym(library, "vk_icdNegotiateLoaderICDInterfaceVersion"));
  if (!negotiate || negotiate(&version) != VK_SUCCESS) return nullptr;
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vk_icdGetInstanceProcAddr"));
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

void Instance::Unload::operator()(void *library) const { dlclose(library); }

Instance::Instance(const std::string &driver) {
  if (driver.empty()) {
    vkGetInstanceProcAddr = openLoader();
  } else {
    // The loader takes another driver only from the environment, which the host's threads may be reading.
    library.reset(dlopen(driver.c_str(), RTLD_NOW | RTLD_LOCAL));
    vkGetInstanceProcAddr = library ? entryOfDriver(library.get()) : nullptr;
    if (!vkGetInstanceProcAddr) return;
  }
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

  VkResult result = create(library ? &plain : &portable, nullptr, &handle);
  if (result == VK_ERROR_EXTENSION_NOT_PRESENT) result = create(&plain, nullptr, &handle);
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
