#pragma once

#include "runtime/job.h"
#include "runtime/objects.h"

namespace unpoint::runtime {

/// One layout serves copies, sampling, storage and drawing.
constexpr VkImageLayout imageLayout = VK_IMAGE_LAYOUT_GENERAL;

VkFormat formatOf(TexelFormat format);
VkCompareOp compareOpOf(SamplerState::Compare compare);

/// The extents of one level.
Size3 sizeOfLevel(const TextureLayout &layout, uint32_t level);
/// Of its first `levels` levels.
uint64_t bytesInLevels(const TextureLayout &layout, uint32_t levels);

/// A job's textures and samplers on the device.
class Textures {
public:
  Textures(const Job &job, Objects &objects) : job(job), objects(objects), vk(objects.vk) {}

  std::map<Binding, VkDescriptorType> descriptors() const;

  // In this order.
  void create();
  /// One more, which needs no binding. It is read back if `usage` lets the device write it.
  VkImageView add(const BoundTexture &bound, VkImageUsageFlags usage);
  void bind(std::span<const VkDescriptorSet> sets) const;
  void upload(VkCommandBuffer commands) const;
  void download(VkCommandBuffer commands) const;
  void readBack() const;

private:
  struct Staged {
    BoundTexture bound;
    bool isWritten;
    VkImage image;
    VkBuffer host;
    const uint8_t *mapped;
  };

  void checkSupport(const BoundTexture &bound, const VkImageCreateInfo &info) const;
  VkSampler createSampler(const SamplerState &wanted);

  const Job &job;
  Objects &objects;
  const Instance &vk;
  std::vector<Staged> staged;
  std::map<Binding, VkDescriptorImageInfo> handles;
};

} // namespace unpoint::runtime
