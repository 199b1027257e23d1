// The host that launches are measured against. It calls Vulkan itself.
#pragma once

#include "own_vulkan.h"

#include <chrono>
#include <fstream>
#include <string>

constexpr uint32_t launches = 1000, threads = 64;

/// It makes all that it can beforehand, and records one command buffer for all the launches.
class DirectHost {
public:
  DirectHost(const OwnVulkan &vulkan, const char *path)
      : vulkan(vulkan), buffer(vulkan.device, threads * sizeof(uint32_t)) {
    createPipeline(path);
    const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
    const VkDescriptorPoolCreateInfo poolInfo{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size};
    VkDescriptorSetAllocateInfo request{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = 1, .pSetLayouts = &setLayout};
    REQUIRE(!vkCreateDescriptorPool(vulkan.device, &poolInfo, nullptr, &request.descriptorPool));
    REQUIRE(!vkAllocateDescriptorSets(vulkan.device, &request, &set));
    const VkDescriptorBufferInfo range{buffer.handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .descriptorCount = 1,
                                     .descriptorType = size.type,
                                     .pBufferInfo = &range};
    vkUpdateDescriptorSets(vulkan.device, 1, &write, 0, nullptr);
    const VkCommandPoolCreateInfo commandInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                              .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    VkCommandBufferAllocateInfo commandRequest{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandBufferCount = 1};
    REQUIRE(!vkCreateCommandPool(vulkan.device, &commandInfo, nullptr, &commandRequest.commandPool));
    REQUIRE(!vkAllocateCommandBuffers(vulkan.device, &commandRequest, &commands));
    *static_cast<uint32_t *>(buffer.mapped) = 0;
  }

  uint32_t run() const {
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    vkBeginCommandBuffer(commands, &begin);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    for (uint32_t launch = 0; launch < launches; ++launch) {
      vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof launch, &launch);
      vkCmdDispatch(commands, 1, 1, 1);
      vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                           VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                           nullptr, 0, nullptr);
    }
    vkEndCommandBuffer(commands);
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    REQUIRE(!vkQueueSubmit(vulkan.queue, 1, &submit, VK_NULL_HANDLE) && !vkQueueWaitIdle(vulkan.queue));
    return *static_cast<uint32_t *>(buffer.mapped);
  }

private:
  void createPipeline(const char *path) {
    std::ifstream file(path);
    const std::string code(std::istreambuf_iterator<char>(file), {});
    const VkShaderModuleCreateInfo moduleInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                              .codeSize = code.size(),
                                              .pCode = reinterpret_cast<const uint32_t *>(code.data())};
    const VkDescriptorSetLayoutBinding slot{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorSetLayoutCreateInfo setInfo{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &slot};
    REQUIRE(!vkCreateDescriptorSetLayout(vulkan.device, &setInfo, nullptr, &setLayout));
    const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, 16};
    const VkPipelineLayoutCreateInfo layoutInfo{
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &setLayout, 1, &range};
    REQUIRE(!vkCreatePipelineLayout(vulkan.device, &layoutInfo, nullptr, &layout));
    VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                     .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                               .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                               .pName = "mix"},
                                     .layout = layout};
    REQUIRE(!vkCreateShaderModule(vulkan.device, &moduleInfo, nullptr, &info.stage.module));
    REQUIRE(!vkCreateComputePipelines(vulkan.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  }

  const OwnVulkan &vulkan;
  OwnBuffer buffer;
  VkDescriptorSetLayout setLayout;
  VkPipelineLayout layout;
  VkPipeline pipeline;
  VkDescriptorSet set;
  VkCommandBuffer commands;
};

double secondsOf(const auto &work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Prints the seconds of both for each round. `launchAll` returns the first word, as `DirectHost::run` does.
void takeTurns(const auto &launchAll, const DirectHost &direct, int rounds) {
  // In the first round, both compile.
  for (int round = 0; round <= rounds; ++round) {
    uint32_t ours = 0, theirs = 0;
    const double throughUnpoint = secondsOf([&] { ours = launchAll(); });
    const double directly = secondsOf([&] { theirs = direct.run(); });
    REQUIRE(ours == theirs);
    if (round) std::printf("%g %g\n", throughUnpoint, directly);
  }
  std::fflush(stdout);
}
