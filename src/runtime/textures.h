#pragma once

#include "runtime/job.h"
#include "runtime/objects.h"

namespace unpoint::runtime {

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
  void bind(std::span<const VkDescriptorSet> sets) const;
  void upload(VkCommandBuffer commands) const;
  void download(VkCommandBuffer commands) const;
  void readBack() const;

private:
  struct Staged {
    const BoundTexture *bound;
    VkImage image;
    VkBuffer host;
    const uint8_t *mapped;
  };

  void checkSupport(const BoundTexture &bound, const VkImageCreateInfo &info) const;
  VkImageView createTexture(const BoundTexture &bound);
  VkSampler createSampler(const SamplerState &wanted);

  const Job &job;
  Objects &objects;
  const Instance &vk;
  std::vector<Staged> staged;
  std::map<Binding, VkDescriptorImageInfo> handles;
};

} // namespace unpoint::runtime
