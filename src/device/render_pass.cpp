#include "device/render_pass.h"

#include "abi/error.h"
#include "device/limits.h"
#include "device/sampler.h"

namespace unpoint::device {
namespace {

using Blend = Rasterization::Blend;

uint32_t countOf(const auto &items) { return static_cast<uint32_t>(items.size()); }

/// A location without a target leaves a gap.
uint32_t locationsIn(const Frame &frame) { return frame.targets.empty() ? 0 : frame.targets.rbegin()->first + 1; }

VkFormat formatOf(const Attribute &attribute) {
#define FORMATS(kind)                                                                                                  \
  {                                                                                                                    \
    VK_FORMAT_R32_##kind, VK_FORMAT_R32G32_##kind, VK_FORMAT_R32G32B32_##kind, VK_FORMAT_R32G32B32A32_##kind           \
  }
  constexpr VkFormat formats[3][4] = {FORMATS(SFLOAT), FORMATS(SINT), FORMATS(UINT)};
#undef FORMATS
  return formats[static_cast<size_t>(attribute.number)][attribute.lanes - 1];
}

struct VertexInput {
  explicit VertexInput(const Geometry &geometry) {
    for (const VertexBuffer &buffer : geometry.buffers) {
      const uint32_t slot = countOf(buffers);
      buffers.push_back(
          {slot, buffer.stride, buffer.perInstance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX});
      for (const Attribute &attribute : buffer.attributes)
        attributes.push_back({attribute.location, slot, formatOf(attribute), attribute.offset});
    }
  }

  VkPipelineVertexInputStateCreateInfo state() const {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = countOf(buffers),
            .pVertexBindingDescriptions = buffers.data(),
            .vertexAttributeDescriptionCount = countOf(attributes),
            .pVertexAttributeDescriptions = attributes.data()};
  }

  std::vector<VkVertexInputBindingDescription> buffers;
  std::vector<VkVertexInputAttributeDescription> attributes;
};

/// Vulkan's y points down. A negative height turns it up, as on every other target.
VkViewport viewportOf(const Frame &frame, bool flipsY) {
  const auto width = static_cast<float>(frame.width), height = static_cast<float>(frame.height);
  if (flipsY) return {0, 0, width, height, 0, 1};
  return {0, height, width, -height, 0, 1};
}

VkPipelineRasterizationStateCreateInfo rasterizerOf(const Rasterization &wanted) {
  constexpr std::array<VkCullModeFlags, 3> culled = {VK_CULL_MODE_NONE, VK_CULL_MODE_FRONT_BIT, VK_CULL_MODE_BACK_BIT};
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
          .cullMode = culled.at(static_cast<size_t>(wanted.cull)),
          .frontFace = wanted.frontIsClockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
          .lineWidth = 1};
}

VkPipelineDepthStencilStateCreateInfo depthTestOf(const Rasterization &wanted) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
          .depthTestEnable = wanted.depthTest != SamplerState::Compare::None,
          .depthWriteEnable = VK_TRUE,
          .depthCompareOp = compareOpOf(wanted.depthTest)};
}

VkPipelineColorBlendAttachmentState blendStateOf(Blend blend) {
  const VkBlendFactor kept = blend == Blend::Add ? VK_BLEND_FACTOR_ONE : VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
  return {.blendEnable = blend != Blend::None,
          .srcColorBlendFactor = blend == Blend::Alpha ? VK_BLEND_FACTOR_SRC_ALPHA : VK_BLEND_FACTOR_ONE,
          .dstColorBlendFactor = kept,
          .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstAlphaBlendFactor = kept,
          .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                            VK_COLOR_COMPONENT_A_BIT};
}

} // namespace

RenderPass::RenderPass(std::shared_ptr<Context> owner, const Drawing &drawing, bool flipsY)
    : Resource(std::move(owner)), drawing(drawing), vk(context->vk), flipsY(flipsY),
      area{.extent = {drawing.frame.width, drawing.frame.height}} {
  checkLimits(drawing, context->adapter);
  createFrame();
  const auto add = [&](std::span<const uint8_t> bytes) {
    geometry.push_back(std::make_shared<Buffer>(context, bytes.size(), bytes));
  };
  for (const VertexBuffer &buffer : drawing.geometry.buffers) add(buffer.bytes);
  if (const std::span<const uint32_t> list = drawing.geometry.indices; !list.empty())
    add({reinterpret_cast<const uint8_t *>(list.data()), list.size_bytes()});
}

void RenderPass::createFrame() {
  const Frame &frame = drawing.frame;
  std::vector<VkAttachmentDescription> attachments;
  std::vector<VkImageView> views;
  const auto attach = [&](const Surface &surface, VkImageUsageFlags usage) {
    const TextureLayout layout{surface.format, {frame.width, frame.height, 1}};
    views.push_back(surfaces.emplace_back(std::make_shared<Image>(context, layout, Dimension::D2, usage))->view());
    attachments.push_back({.format = formatOf(surface.format),
                           .samples = VK_SAMPLE_COUNT_1_BIT,
                           .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                           .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                           .initialLayout = imageLayout,
                           .finalLayout = imageLayout});
    return VkAttachmentReference{countOf(views) - 1, imageLayout};
  };
  std::vector<VkAttachmentReference> colors(locationsIn(frame), {VK_ATTACHMENT_UNUSED});
  for (const auto &[location, target] : frame.targets)
    colors[location] = attach(target, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
  VkAttachmentReference depth{VK_ATTACHMENT_UNUSED};
  if (frame.depth) depth = attach(*frame.depth, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);

  const VkSubpassDescription subpass{
      .colorAttachmentCount = countOf(colors), .pColorAttachments = colors.data(), .pDepthStencilAttachment = &depth};
  const VkRenderPassCreateInfo passInfo{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                        .attachmentCount = countOf(attachments),
                                        .pAttachments = attachments.data(),
                                        .subpassCount = 1,
                                        .pSubpasses = &subpass};
  pass = {*context, vk.vkCreateRenderPass, vk.vkDestroyRenderPass, passInfo, "create a render pass"};
  const VkFramebufferCreateInfo frameInfo{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                          .renderPass = *pass,
                                          .attachmentCount = countOf(views),
                                          .pAttachments = views.data(),
                                          .width = frame.width,
                                          .height = frame.height,
                                          .layers = 1};
  framebuffer = {*context, vk.vkCreateFramebuffer, vk.vkDestroyFramebuffer, frameInfo, "create a frame"};
}

std::vector<VkPipelineColorBlendAttachmentState> RenderPass::blendStates() const {
  std::vector<VkPipelineColorBlendAttachmentState> states(locationsIn(drawing.frame));
  for (const auto &[location, target] : drawing.frame.targets) {
    const Blend blend = texelKindOf(target.format) == TexelKind::Float ? drawing.rasterization.blend : Blend::None;
    VkFormatProperties properties;
    vk.vkGetPhysicalDeviceFormatProperties(context->adapter.handle, formatOf(target.format), &properties);
    if (blend != Blend::None && !(properties.optimalTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT))
      fail("the device cannot blend into ", nameOf(target.format));
    states[location] = blendStateOf(blend);
  }
  return states;
}

Owned<VkPipeline> RenderPass::createPipeline(std::span<const VkPipelineShaderStageCreateInfo> stages,
                                             VkPipelineLayout layout, VkPipelineCache cache) const {
  const VertexInput input(drawing.geometry);
  const VkPipelineVertexInputStateCreateInfo inputState = input.state();
  // Vulkan lists them in the same order.
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = static_cast<VkPrimitiveTopology>(drawing.geometry.topology)};
  const VkViewport viewport = viewportOf(drawing.frame, flipsY);
  const VkPipelineViewportStateCreateInfo viewports{.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                    .viewportCount = 1,
                                                    .pViewports = &viewport,
                                                    .scissorCount = 1,
                                                    .pScissors = &area};
  const VkPipelineRasterizationStateCreateInfo rasterizer = rasterizerOf(drawing.rasterization);
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depthTest = depthTestOf(drawing.rasterization);
  const std::vector<VkPipelineColorBlendAttachmentState> blends = blendStates();
  const VkPipelineColorBlendStateCreateInfo blending{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                     .attachmentCount = countOf(blends),
                                                     .pAttachments = blends.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = countOf(stages),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &inputState,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewports,
                                          .pRasterizationState = &rasterizer,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &depthTest,
                                          .pColorBlendState = &blending,
                                          .layout = layout,
                                          .renderPass = *pass};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vk.vkCreateGraphicsPipelines(context->handle, cache, 1, &info, nullptr, &pipeline), "compile the shaders");
  return {*context, pipeline, vk.vkDestroyPipeline};
}

void RenderPass::record(VkCommandBuffer commands) const {
  const Geometry &shape = drawing.geometry;
  const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                    .renderPass = *pass,
                                    .framebuffer = *framebuffer,
                                    .renderArea = area};
  vk.vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  constexpr VkDeviceSize start = 0;
  for (uint32_t slot = 0; slot < shape.buffers.size(); ++slot)
    vk.vkCmdBindVertexBuffers(commands, slot, 1, &geometry[slot]->handle, &start);
  if (!shape.indices.empty()) {
    vk.vkCmdBindIndexBuffer(commands, geometry.back()->handle, start, VK_INDEX_TYPE_UINT32);
    vk.vkCmdDrawIndexed(commands, shape.vertices, shape.instances, 0, static_cast<int32_t>(shape.firstVertex),
                        shape.firstInstance);
  } else {
    vk.vkCmdDraw(commands, shape.vertices, shape.instances, shape.firstVertex, shape.firstInstance);
  }
  vk.vkCmdEndRenderPass(commands);
}

} // namespace unpoint::device
