#pragma once

#include "runtime/job.h"
#include "runtime/objects.h"

namespace unpoint::runtime {

/// A job's buffers on the device. Each has a twin that the host can reach.
class Buffers {
public:
  Buffers(const Job &job, Objects &objects) : job(job), objects(objects), vk(objects.vk) {}

  std::map<Binding, VkDescriptorType> descriptors() const;

  // In this order.
  void create();
  /// One more, which has no binding and is only read.
  VkBuffer add(std::span<const uint8_t> content, VkBufferUsageFlags usage);
  void bind(std::span<const VkDescriptorSet> sets) const;
  void upload(VkCommandBuffer commands) const;
  void download(VkCommandBuffer commands) const;
  void readBack() const;

private:
  struct Staged {
    VkDeviceSize size;
    VkBuffer device;
    VkBuffer host;
    const uint8_t *mapped;
    Bytes *result = nullptr; ///< where it is read back to, if it is written
  };

  const Job &job;
  Objects &objects;
  const Instance &vk;
  std::vector<Staged> staged;
  std::map<Binding, VkDescriptorBufferInfo> ranges;
};

} // namespace unpoint::runtime
