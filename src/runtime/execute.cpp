#include "runtime/error.h"
#include "runtime/job.h"
#include "runtime/machine_code.h"
#include "runtime/render_pass.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <ctime>
#include <deque>

namespace unpoint::runtime {
namespace {

VkShaderStageFlagBits flagOf(Stage stage) {
  if (stage == Stage::Compute) return VK_SHADER_STAGE_COMPUTE_BIT;
  return stage == Stage::Vertex ? VK_SHADER_STAGE_VERTEX_BIT : VK_SHADER_STAGE_FRAGMENT_BIT;
}

/// Owns the Vulkan objects of one job.
class Execution : Objects {
public:
  Execution(const Job &job, const LogicalDevice &device)
      : Objects(device), job(job), buffers(job, *this), textures(job, *this) {
    for (const Shader &shader : job.shaders) stages |= flagOf(shader.stage);
  }

  void prepare() {
    buffers.create();
    textures.create();
    createLayouts();
    if (job.drawing)
      pipeline = renderPass.emplace(job, static_cast<Objects &>(*this), buffers, textures)
                     .createPipeline(createStages(), layout);
    else
      createComputePipeline(0);
    bindResources();
    if (job.timed && adapter.timestampBits) createClock();
  }

  /// Instead of `prepare`. Allocates nothing, since a driver can compile for a device that is not there.
  VkPipeline compile(VkPipelineCreateFlags flags) {
    createLayouts();
    createComputePipeline(flags);
    return pipeline;
  }

  /// The dispatch is submitted on its own, so that the processor's time leaves out the copies.
  Timing time() {
    VkCommandBuffer reset = beginCommands();
    upload(reset);
    finish(reset);
    VkCommandBuffer commands = beginCommands();
    dispatch(commands);
    barrier(commands);
    const std::clock_t start = std::clock();
    finish(commands);
    const double used = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    return {clock ? std::optional(elapsedSeconds()) : std::nullopt, used};
  }

  std::optional<double> run() {
    prepare();
    if (clock) submit(/*download=*/false);
    submit(/*download=*/true);
    buffers.readBack();
    textures.readBack();
    return clock ? std::optional(elapsedSeconds()) : std::nullopt;
  }

private:
  void createLayouts() {
    descriptors = textures.descriptors();
    descriptors.merge(buffers.descriptors());
    std::vector<std::vector<VkDescriptorSetLayoutBinding>> slots(
        descriptors.empty() ? 0 : descriptors.rbegin()->first.set + 1);
    for (const auto &[binding, type] : descriptors) slots[binding.set].push_back({binding.binding, type, 1, stages});
    for (const auto &set : slots) {
      const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .bindingCount = static_cast<uint32_t>(set.size()),
                                                 .pBindings = set.data()};
      setLayouts.push_back(
          create(vk.vkCreateDescriptorSetLayout, vk.vkDestroyDescriptorSetLayout, info, "lay out a set"));
    }
    const VkPushConstantRange range{stages, 0, static_cast<uint32_t>(job.pushConstants.size())};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = static_cast<uint32_t>(setLayouts.size()),
                                          .pSetLayouts = setLayouts.data(),
                                          .pushConstantRangeCount = range.size ? 1U : 0U,
                                          .pPushConstantRanges = &range};
    layout = create(vk.vkCreatePipelineLayout, vk.vkDestroyPipelineLayout, info, "lay out the pipeline");
  }

  std::vector<VkPipelineShaderStageCreateInfo> createStages() {
    std::vector<VkPipelineShaderStageCreateInfo> created;
    for (const Shader &shader : job.shaders) {
      const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                          .codeSize = shader.code.size() * sizeof(uint32_t),
                                          .pCode = shader.code.data()};
      created.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                         .stage = flagOf(shader.stage),
                         .module = create(vk.vkCreateShaderModule, vk.vkDestroyShaderModule, code, "read the shader"),
                         .pName = shader.symbol.c_str()});
    }
    return created;
  }

  void createComputePipeline(VkPipelineCreateFlags flags) {
    VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                     .flags = flags,
                                     .stage = createStages().front(),
                                     .layout = layout};
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo width{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = job.subgroupSize};
    if (job.subgroupSize && adapter.mostPinnedSubgroups) info.stage.pNext = &width;
    if (job.hasFullSubgroups() && adapter.fillsSubgroups)
      info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    check(vk.vkCreateComputePipelines(device.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "compile the shader");
    own(pipeline, vk.vkDestroyPipeline);
  }

  void bindResources() {
    if (descriptors.empty()) return;
    std::vector<VkDescriptorPoolSize> sizes;
    sizes.reserve(descriptors.size());
    for (const auto &[binding, type] : descriptors) sizes.push_back({type, 1});
    sets.resize(setLayouts.size());
    const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = static_cast<uint32_t>(sets.size()),
                                          .poolSizeCount = static_cast<uint32_t>(sizes.size()),
                                          .pPoolSizes = sizes.data()};
    const VkDescriptorSetAllocateInfo request{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool =
            create(vk.vkCreateDescriptorPool, vk.vkDestroyDescriptorPool, pool, "create a descriptor pool"),
        .descriptorSetCount = pool.maxSets,
        .pSetLayouts = setLayouts.data()};
    check(vk.vkAllocateDescriptorSets(device.handle, &request, sets.data()), "allocate descriptors");
    textures.bind(sets);
    buffers.bind(sets);
  }

  void createClock() {
    const VkQueryPoolCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    clock = create(vk.vkCreateQueryPool, vk.vkDestroyQueryPool, info, "create a clock");
  }

  double elapsedSeconds() const {
    std::array<uint64_t, 2> ticks{};
    check(vk.vkGetQueryPoolResults(device.handle, clock, 0, 2, sizeof ticks, ticks.data(), sizeof ticks[0],
                                   VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "read the clock");
    const uint64_t elapsed = (ticks[1] - ticks[0]) & llvm::maskTrailingOnes<uint64_t>(adapter.timestampBits);
    return static_cast<double>(elapsed) * adapter.limits.timestampPeriod * 1e-9;
  }

  void barrier(VkCommandBuffer commands) const {
    const VkMemoryBarrier all{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                              .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                              .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                            VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr, 0,
                            nullptr);
  }

  void dispatch(VkCommandBuffer commands) const {
    const auto kind = renderPass ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
    vk.vkCmdBindPipeline(commands, kind, pipeline);
    if (!sets.empty()) vk.vkCmdBindDescriptorSets(commands, kind, layout, 0, sets.size(), sets.data(), 0, nullptr);
    if (const Bytes &constants = job.pushConstants; !constants.empty())
      vk.vkCmdPushConstants(commands, layout, stages, 0, constants.size(), constants.data());
    if (clock) vk.vkCmdResetQueryPool(commands, clock, 0, 2);
    if (clock) vk.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, clock, 0);
    if (renderPass)
      renderPass->record(commands);
    else
      vk.vkCmdDispatch(commands, job.groups[0], job.groups[1], job.groups[2]);
    if (clock) vk.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, clock, 1);
  }

  VkCommandBuffer beginCommands() {
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .queueFamilyIndex = adapter.queueFamily};
    const VkCommandBufferAllocateInfo request{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = create(vk.vkCreateCommandPool, vk.vkDestroyCommandPool, pool, "create a command pool"),
        .commandBufferCount = 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    check(vk.vkAllocateCommandBuffers(device.handle, &request, &commands), "allocate commands");
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vk.vkBeginCommandBuffer(commands, &begin), "record commands");
    return commands;
  }

  void upload(VkCommandBuffer commands) const {
    textures.upload(commands);
    buffers.upload(commands);
    barrier(commands);
  }

  void submit(bool download) {
    VkCommandBuffer commands = beginCommands();
    upload(commands);
    dispatch(commands);
    barrier(commands);
    if (download) buffers.download(commands);
    if (download) textures.download(commands);
    barrier(commands);
    finish(commands);
  }

  void finish(VkCommandBuffer commands) const {
    check(vk.vkEndCommandBuffer(commands), "record commands");
    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vk.vkQueueSubmit(device.queue, 1, &info, VK_NULL_HANDLE), "start the kernel");
    check(vk.vkQueueWaitIdle(device.queue), "finish the kernel");
  }

  const Job &job;
  Buffers buffers;
  Textures textures;
  std::optional<RenderPass> renderPass;
  VkShaderStageFlags stages = 0;
  std::map<Binding, VkDescriptorType> descriptors;
  std::vector<VkDescriptorSetLayout> setLayouts;
  std::vector<VkDescriptorSet> sets;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkPipeline pipeline = VK_NULL_HANDLE;
  VkQueryPool clock = VK_NULL_HANDLE;
};

} // namespace

std::optional<double> execute(const Job &job, const LogicalDevice &device) { return Execution(job, device).run(); }

std::vector<std::vector<Timing>> timeInTurns(std::span<const Job> jobs, const LogicalDevice &device, size_t rounds) {
  std::deque<Execution> executions;
  for (const Job &job : jobs) {
    executions.emplace_back(job, device).prepare();
    executions.back().time();
  }
  std::vector<std::vector<Timing>> timings(jobs.size());
  for (size_t round = 0; round < rounds; ++round)
    for (const auto &[execution, taken] : llvm::zip(executions, timings)) taken.push_back(execution.time());
  return timings;
}

MachineCode machineCodeOf(const Job &job, const LogicalDevice &device, bool withListings) {
  Execution execution(job, device);
  VkPipeline pipeline =
      execution.compile(VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                        (withListings ? VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR : 0));
  MachineCode code{statisticsOf(pipeline, device)};
  if (withListings) code.listings = listingsOf(pipeline, device);
  return code;
}

} // namespace unpoint::runtime
