#pragma once

#include "device/buffer.h"
#include "device/image.h"
#include "unpoint/draw.h"

namespace unpoint::device {

/// What a drawing needs on the device besides its bindings: the frame, the geometry and the fixed functions.
class RenderPass : public Resource {
public:
  /// The drawing must live as long as this is used. With `flipsY` its vertex stage turns y down, so the viewport does
  /// not.
  RenderPass(std::shared_ptr<Context> owner, const Drawing &drawing, bool flipsY);

  Owned<VkPipeline> createPipeline(std::span<const VkPipelineShaderStageCreateInfo> stages, VkPipelineLayout layout,
                                   VkPipelineCache cache) const;
  /// The pipeline and its resources must be bound.
  void record(VkCommandBuffer commands) const;

  std::vector<std::shared_ptr<Image>> surfaces;  ///< the targets by location, then any depths. They start as zeros
  std::vector<std::shared_ptr<Buffer>> geometry; ///< the vertex buffers, then any indices

private:
  void createFrame();
  std::vector<VkPipelineColorBlendAttachmentState> blendStates() const;

  const Drawing &drawing;
  const Instance &vk;
  bool flipsY;
  VkRect2D area;
  Owned<VkRenderPass> pass;
  Owned<VkFramebuffer> framebuffer;
};

} // namespace unpoint::device
