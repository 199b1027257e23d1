#include "device/pipeline.h"

#include "abi/encoding.h"
#include "device/limits.h"
#include "device/render_pass.h"

namespace unpoint::device {
namespace {

VkShaderStageFlagBits flagOf(Stage stage) {
  if (stage == Stage::Compute) return VK_SHADER_STAGE_COMPUTE_BIT;
  return stage == Stage::Vertex ? VK_SHADER_STAGE_VERTEX_BIT : VK_SHADER_STAGE_FRAGMENT_BIT;
}

/// It only picks the data that the driver is offered. The driver decides what of that it can use.
std::string cacheKeyOf(const PipelineDescription &description, const Adapter &adapter) {
  encoding::Encoder key;
  key(std::string("pipeline"), adapter.build, description.subgroupSize);
  for (const Shader &shader : description.shaders) key(shader.symbol, shader.code);
  return key.bytes;
}

std::string dataOf(VkPipelineCache cache, const Context &context) {
  size_t size = 0;
  context.vk.vkGetPipelineCacheData(context.handle, cache, &size, nullptr);
  std::string data(size, '\0');
  return context.vk.vkGetPipelineCacheData(context.handle, cache, &size, data.data()) == VK_SUCCESS
             ? data.substr(0, size)
             : "";
}

} // namespace

Pipeline::Pipeline(std::shared_ptr<Context> owner, const PipelineDescription &description)
    : Resource(std::move(owner)), slots(description.slots.begin(), description.slots.end()),
      bindPoint(description.pass ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE) {
  context->checkAlive();
  checkLimits(description, context->adapter);
  for (const Shader &shader : description.shaders) stages |= flagOf(shader.stage);
  createLayouts(description.pushConstantBytes);

  const std::string key = cacheKeyOf(description, context->adapter);
  const std::string before = context->cache.load(key).value_or("");
  const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                       .initialDataSize = before.size(),
                                       .pInitialData = before.data()};
  const Owned<VkPipelineCache> cache(*context, context->vk.vkCreatePipelineCache, context->vk.vkDestroyPipelineCache,
                                     info, "read its cache");
  compile(description, *cache);
  if (const std::string after = dataOf(*cache, *context);
      after.size() > std::max(before.size(), sizeof(VkPipelineCacheHeaderVersionOne)))
    context->cache.store(key, after);
}

void Pipeline::createLayouts(uint32_t pushConstantBytes) {
  const Instance &vk = context->vk;
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets(slots.empty() ? 0 : slots.back().first.set + 1);
  for (const auto &[binding, slot] : slots) sets[binding.set].push_back({binding.binding, slot.type, 1, stages});
  std::vector<VkDescriptorSetLayout> handles;
  for (const auto &set : sets) {
    const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = static_cast<uint32_t>(set.size()),
                                               .pBindings = set.data()};
    handles.push_back(*setLayouts.emplace_back(*context, vk.vkCreateDescriptorSetLayout,
                                               vk.vkDestroyDescriptorSetLayout, info, "lay out a set"));
  }
  const VkPushConstantRange range{stages, 0, pushConstantBytes};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = static_cast<uint32_t>(handles.size()),
                                        .pSetLayouts = handles.data(),
                                        .pushConstantRangeCount = range.size ? 1U : 0U,
                                        .pPushConstantRanges = &range};
  layout = {*context, vk.vkCreatePipelineLayout, vk.vkDestroyPipelineLayout, info, "lay out the pipeline"};
}

void Pipeline::compile(const PipelineDescription &description, VkPipelineCache cache) {
  const Instance &vk = context->vk;
  std::vector<Owned<VkShaderModule>> modules;
  std::vector<VkPipelineShaderStageCreateInfo> parts;
  for (const Shader &shader : description.shaders) {
    const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = shader.code.size() * sizeof(uint32_t),
                                        .pCode = shader.code.data()};
    modules.emplace_back(*context, vk.vkCreateShaderModule, vk.vkDestroyShaderModule, code, "read the shader");
    parts.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                     .stage = flagOf(shader.stage),
                     .module = *modules.back(),
                     .pName = shader.symbol.c_str()});
  }
  if (description.pass) {
    handle = description.pass->createPipeline(parts, *layout, cache);
    return;
  }

  VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                   .flags = description.flags,
                                   .stage = parts.front(),
                                   .layout = *layout};
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo width{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = description.subgroupSize};
  if (description.subgroupSize && context->adapter.mostPinnedSubgroups) info.stage.pNext = &width;
  if (description.hasFullSubgroups() && context->adapter.fillsSubgroups)
    info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  VkPipeline created = VK_NULL_HANDLE;
  check(vk.vkCreateComputePipelines(context->handle, cache, 1, &info, nullptr, &created), "compile the shader");
  handle = {*context, created, vk.vkDestroyPipeline};
}

} // namespace unpoint::device
