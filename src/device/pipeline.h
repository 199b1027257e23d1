#pragma once

#include "device/context.h"
#include "device/shader.h"

namespace unpoint::device {

class RenderPass;

struct Slot {
  /// A dynamic type takes bytes that come with each launch, in place of a buffer.
  VkDescriptorType type;
  bool isWritten = false;
};

struct PipelineDescription {
  std::vector<Shader> shaders; ///< a kernel, or a vertex and a fragment stage
  std::map<Binding, Slot> slots;
  uint32_t pushConstantBytes = 0;
  Size3 workgroupSize{};
  uint32_t subgroupSize = 0;        ///< the device's, if the code relies on it
  const RenderPass *pass = nullptr; ///< that the stages draw in
  VkPipelineCreateFlags flags = 0;

  uint64_t invocations() const { return uint64_t{workgroupSize[0]} * workgroupSize[1] * workgroupSize[2]; }
  /// Then the shader declares its workgroup as one row.
  bool hasFullSubgroups() const { return subgroupSize && invocations() % subgroupSize == 0; }
};

/// Shaders as the driver has compiled them, with its help from the disk cache.
class Pipeline : public Resource {
public:
  /// Throws a `RunError` if they exceed a limit of the device.
  Pipeline(std::shared_ptr<Context> owner, const PipelineDescription &description);

  const std::vector<std::pair<Binding, Slot>> slots; ///< in order
  const VkPipelineBindPoint bindPoint;
  VkShaderStageFlags stages = 0;
  std::vector<Owned<VkDescriptorSetLayout>> setLayouts;
  Owned<VkPipelineLayout> layout;
  Owned<VkPipeline> handle;

private:
  void createLayouts(uint32_t pushConstantBytes);
  void compile(const PipelineDescription &description, VkPipelineCache cache);
};

} // namespace unpoint::device
