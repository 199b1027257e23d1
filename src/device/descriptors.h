#pragma once

#include "device/pipeline.h"

namespace unpoint::device {

/// What one slot holds. It has no padding, so that a list of them can be a key.
struct Descriptor {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
  VkDeviceSize size = 0;
  VkImageView view = VK_NULL_HANDLE;
  VkSampler sampler = VK_NULL_HANDLE;
};

/// The descriptor sets of one batch. Launches that bind the same things share theirs.
class DescriptorSets {
public:
  explicit DescriptorSets(const Context &context) : context(context) {}

  /// One descriptor for each slot. The pipeline and all that is described must live until `clear`.
  const std::vector<VkDescriptorSet> &setsFor(const Pipeline &pipeline, std::span<const Descriptor> descriptors);
  void clear();

private:
  std::vector<VkDescriptorSet> allocate(const Pipeline &pipeline);

  const Context &context;
  std::vector<Owned<VkDescriptorPool>> pools;
  size_t fullPools = 0;
  std::map<const Pipeline *, std::map<std::string, std::vector<VkDescriptorSet>, std::less<>>> known;
};

} // namespace unpoint::device
