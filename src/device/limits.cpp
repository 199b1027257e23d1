#include "device/limits.h"

#include "abi/error.h"

#include <algorithm>

namespace unpoint::device {
namespace {

struct Requirement {
  void operator()(uint64_t needed, uint64_t limit, const auto &...what) const {
    if (needed > limit)
      fail(isDrawing ? "the drawing" : "the kernel", " needs ", needed, ' ', what..., ", but the device allows ",
           limit);
  }
  bool isDrawing;
};

bool isUniform(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
}

void checkWorkgroup(const PipelineDescription &kernel, const Adapter &adapter) {
  const Requirement require{false};
  const VkPhysicalDeviceLimits &limits = adapter.limits;
  for (size_t axis = 0; axis < 3; ++axis)
    require(kernel.workgroupSize[axis], limits.maxComputeWorkGroupSize[axis], "threads along ", "XYZ"[axis],
            " in a workgroup");
  require(kernel.invocations(), limits.maxComputeWorkGroupInvocations, "threads in a workgroup");
  if (kernel.hasFullSubgroups())
    require(kernel.invocations(), limits.maxComputeWorkGroupSize[0], "threads in one row of a workgroup");
  if (kernel.subgroupSize && adapter.mostPinnedSubgroups)
    require(kernel.invocations(), uint64_t{adapter.mostPinnedSubgroups} * kernel.subgroupSize,
            "threads in a workgroup with subgroups of ", kernel.subgroupSize);
  require(kernel.shaders.front().workgroupBytes(), limits.maxComputeSharedMemorySize, "bytes of workgroup memory");
}

void checkStages(const PipelineDescription &pipeline, const Adapter &adapter) {
  const auto lacks = [&](std::string_view feature) {
    fail("the drawing needs Vulkan's ", feature, ", which ", adapter.info.name, " lacks");
  };
  for (const Shader &shader : pipeline.shaders)
    for (const uint32_t capability : shader.capabilities())
      if (adapter.lackedCapabilities.contains(capability)) lacks(adapter.lackedCapabilities.at(capability));
  if (!adapter.fragmentsCanWrite &&
      std::ranges::any_of(pipeline.slots, [](const auto &slot) { return slot.second.isWritten; }))
    lacks("fragmentStoresAndAtomics");
}

} // namespace

void checkLimits(const PipelineDescription &pipeline, const Adapter &adapter) {
  const Requirement require{pipeline.pass != nullptr};
  const VkPhysicalDeviceLimits &limits = adapter.limits;
  (pipeline.pass ? checkStages : checkWorkgroup)(pipeline, adapter);
  require(pipeline.pushConstantBytes, limits.maxPushConstantsSize, "bytes of push constants");
  std::map<VkDescriptorType, uint32_t> counts;
  for (const auto &[binding, slot] : pipeline.slots) {
    require(binding.set + uint64_t{1}, limits.maxBoundDescriptorSets, "descriptor sets");
    ++counts[slot.type];
  }
  require(counts[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER] + counts[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC],
          limits.maxPerStageDescriptorStorageBuffers, "storage buffers");
  require(counts[VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER] + counts[VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC],
          limits.maxPerStageDescriptorUniformBuffers, "uniform buffers");
  require(counts[VK_DESCRIPTOR_TYPE_STORAGE_IMAGE], limits.maxPerStageDescriptorStorageImages, "storage textures");
  const uint32_t combined = counts[VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER];
  require(counts[VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] + combined, limits.maxPerStageDescriptorSampledImages,
          "sampled textures");
  require(counts[VK_DESCRIPTOR_TYPE_SAMPLER] + combined, limits.maxPerStageDescriptorSamplers, "samplers");
}

void checkLimits(const Drawing &drawing, const Adapter &adapter) {
  const Requirement require{true};
  const VkPhysicalDeviceLimits &limits = adapter.limits;
  const Frame &frame = drawing.frame;
  require(frame.width, std::min(limits.maxFramebufferWidth, limits.maxViewportDimensions[0]), "pixels across");
  require(frame.height, std::min(limits.maxFramebufferHeight, limits.maxViewportDimensions[1]), "pixels down");
  for (const auto &[location, target] : frame.targets)
    require(location + uint64_t{1}, limits.maxColorAttachments, "render targets");
  const Geometry &geometry = drawing.geometry;
  require(geometry.buffers.size(), limits.maxVertexInputBindings, "vertex buffers");
  for (const VertexBuffer &buffer : geometry.buffers) {
    require(buffer.stride, limits.maxVertexInputBindingStride, "bytes for each vertex");
    for (const Attribute &attribute : buffer.attributes) {
      require(attribute.location + uint64_t{1}, limits.maxVertexInputAttributes, "attributes");
      require(attribute.offset, limits.maxVertexInputAttributeOffset, "bytes before an attribute");
    }
  }
}

void checkGroups(const Size3 &groups, const Adapter &adapter) {
  for (size_t axis = 0; axis < 3; ++axis)
    Requirement{false}(groups[axis], adapter.limits.maxComputeWorkGroupCount[axis], "workgroups along ", "XYZ"[axis]);
}

void checkBoundBytes(uint64_t bytes, VkDescriptorType type, const Pipeline &pipeline) {
  const Requirement require{pipeline.bindPoint == VK_PIPELINE_BIND_POINT_GRAPHICS};
  const VkPhysicalDeviceLimits &limits = pipeline.context->adapter.limits;
  if (isUniform(type))
    require(bytes, limits.maxUniformBufferRange, "bytes in a uniform buffer");
  else
    require(bytes, limits.maxStorageBufferRange, "bytes in a storage buffer");
}

} // namespace unpoint::device
