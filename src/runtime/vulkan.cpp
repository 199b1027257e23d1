#include "runtime/vulkan.h"

#include "runtime/error.h"

#include <cstdlib>
#include <dlfcn.h>

namespace unpoint::runtime {
namespace {

PFN_vkGetInstanceProcAddr openLoader() {
  static void *const library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library) fail("no Vulkan device: cannot load libvulkan.so.1 (on Debian, install libvulkan1)");
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vkGetInstanceProcAddr"));
}

std::string describe(VkResult result) {
  switch (result) {
  case VK_ERROR_OUT_OF_HOST_MEMORY: return "out of host memory";
  case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "out of device memory";
  case VK_ERROR_DEVICE_LOST: return "the device was lost, as happens when a kernel runs for too long";
  default: return concat("VkResult ", static_cast<int>(result));
  }
}

} // namespace

Instance::Instance(const std::string &manifest) {
  const PFN_vkGetInstanceProcAddr lookUp = openLoader();
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(lookUp(nullptr, "vkCreateInstance"));
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "unpoint", .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};

  if (!manifest.empty()) setenv("VK_ICD_FILENAMES", manifest.c_str(), /*overwrite=*/1);
  const VkResult result = create(&info, nullptr, &handle);
  if (!manifest.empty()) unsetenv("VK_ICD_FILENAMES");
  if (result != VK_SUCCESS) {
    handle = VK_NULL_HANDLE;
    return;
  }
#define UNPOINT_LOAD(name) name = reinterpret_cast<PFN_##name>(lookUp(handle, #name));
  UNPOINT_VULKAN_FUNCTIONS(UNPOINT_LOAD)
#undef UNPOINT_LOAD
}

Instance::~Instance() {
  if (handle) vkDestroyInstance(handle, nullptr);
}

void check(VkResult result, const char *action) {
  if (result != VK_SUCCESS) fail("the driver could not ", action, ": ", describe(result));
}

} // namespace unpoint::runtime
