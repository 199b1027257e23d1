// Loads a Vulkan driver and libunpoint into one process, both with their symbols global, in the order given. Then it
// has the driver build a pipeline of what the library compiles.
#include <assert.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unpoint/unpoint.h>
#include <vulkan/vulkan.h>

#define CALL(name, ...) ((__typeof__(name) *)dlsym(RTLD_DEFAULT, #name))(__VA_ARGS__)

static VkDevice open_device(void) {
  assert(dlopen("libvulkan.so.1", RTLD_NOW | RTLD_GLOBAL));
  const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
  VkInstance instance;
  assert(!CALL(vkCreateInstance,
               &(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application}, NULL,
               &instance));
  VkPhysicalDevice adapter;
  assert(!CALL(vkEnumeratePhysicalDevices, instance, &(uint32_t){1}, &adapter));
  const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                         .pQueuePriorities = &(float){1}};
  const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue};
  VkDevice device;
  assert(!CALL(vkCreateDevice, adapter, &info, NULL, &device));
  return device;
}

static void build_pipeline(VkDevice device, const uint32_t *code, size_t size) {
  const VkShaderModuleCreateInfo shader = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
  const VkDescriptorSetLayoutBinding buffer = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT};
  const VkDescriptorSetLayoutCreateInfo bindings = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                    .bindingCount = 1, .pBindings = &buffer};
  VkDescriptorSetLayout set;
  const VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                             .pSetLayouts = &set};
  VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "k"}};
  assert(!CALL(vkCreateShaderModule, device, &shader, NULL, &info.stage.module));
  assert(!CALL(vkCreateDescriptorSetLayout, device, &bindings, NULL, &set));
  assert(!CALL(vkCreatePipelineLayout, device, &layout, NULL, &info.layout));
  assert(!CALL(vkCreateComputePipelines, device, VK_NULL_HANDLE, 1, &info, NULL, &(VkPipeline){0}));
}

int main(int count, char **words) {
  VkDevice device = VK_NULL_HANDLE;
  for (int i = 1; i < count; ++i)
    if (!strcmp(words[i], "driver"))
      device = open_device();
    else
      assert(dlopen(words[i], RTLD_NOW | RTLD_GLOBAL));

  static const char source[] = "void k(int *p) { p[0] = p[1] * 3; }";
  UnpointJob *job = CALL(unpoint_job_create);
  CALL(unpoint_job_add_source, job, "k.c", source, strlen(source));
  CALL(unpoint_job_add_option, job, "--entry=k");
  const UnpointResult *result = CALL(unpoint_compile, CALL(unpoint_compiler_create, NULL), job);
  assert(CALL(unpoint_result_status, result) == UNPOINT_DONE);
  build_pipeline(device, CALL(unpoint_result_code, result), CALL(unpoint_result_code_size, result));

  char line[4096];
  for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);) fputs(line, stdout);
}
