#pragma once

#include "runtime/buffers.h"
#include "runtime/textures.h"

namespace unpoint::runtime {

/// What a job that draws needs on the device besides its bindings: the frame, the geometry and the fixed functions.
class RenderPass {
public:
  /// Adds the frame to `textures` and the geometry to `buffers`, which move them to the device and back.
  RenderPass(const Job &job, Objects &objects, Buffers &buffers, Textures &textures);

  VkPipeline createPipeline(std::span<const VkPipelineShaderStageCreateInfo> stages, VkPipelineLayout layout) const;
  /// The pipeline and its resources must be bound.
  void record(VkCommandBuffer commands) const;

private:
  void createFrame(Textures &textures);
  std::vector<VkPipelineColorBlendAttachmentState> blendStates() const;

  const Job &job;
  Drawing &drawing;
  Objects &objects;
  const Instance &vk;
  VkRect2D area;
  std::vector<VkBuffer> vertexBuffers;
  VkBuffer indices = VK_NULL_HANDLE;
  VkRenderPass pass = VK_NULL_HANDLE;
  VkFramebuffer framebuffer = VK_NULL_HANDLE;
};

} // namespace unpoint::runtime
