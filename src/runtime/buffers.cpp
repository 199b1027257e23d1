#include "runtime/buffers.h"

#include <llvm/Support/MathExtras.h>

namespace unpoint::runtime {

std::map<Binding, VkDescriptorType> Buffers::descriptors() const {
  std::map<Binding, VkDescriptorType> types;
  for (const auto &[binding, bound] : job.buffers)
    types[binding] = bound.uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  return types;
}

void Buffers::create() {
  for (const auto &[binding, bound] : job.buffers) {
    const auto usage = bound.uniform ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    VkBuffer buffer = add(*bound.content, usage);
    ranges[binding] = {buffer, 0, staged.back().size};
    if (bound.written) staged.back().result = bound.content;
  }
}

VkBuffer Buffers::add(std::span<const uint8_t> content, VkBufferUsageFlags usage) {
  const VkDeviceSize size =
      llvm::alignTo(std::max<size_t>(content.size(), 1), usage == VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT ? 16 : 4);
  VkBuffer local = objects.allocateBuffer(size, usage, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT).first;
  const auto [host, mapped] = objects.allocateOnHost(content, size);
  staged.push_back({size, local, host, mapped});
  return local;
}

void Buffers::bind(std::span<const VkDescriptorSet> sets) const {
  for (const auto &[binding, type] : descriptors()) {
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = sets[binding.set],
                                     .dstBinding = binding.binding,
                                     .descriptorCount = 1,
                                     .descriptorType = type,
                                     .pBufferInfo = &ranges.at(binding)};
    vk.vkUpdateDescriptorSets(objects.device.handle, 1, &write, 0, nullptr);
  }
}

void Buffers::upload(VkCommandBuffer commands) const {
  for (const Staged &buffer : staged) {
    const VkBufferCopy all{.size = buffer.size};
    vk.vkCmdCopyBuffer(commands, buffer.host, buffer.device, 1, &all);
  }
}

void Buffers::download(VkCommandBuffer commands) const {
  for (const Staged &buffer : staged) {
    const VkBufferCopy all{.size = buffer.size};
    if (buffer.result) vk.vkCmdCopyBuffer(commands, buffer.device, buffer.host, 1, &all);
  }
}

void Buffers::readBack() const {
  for (const Staged &buffer : staged)
    if (buffer.result) std::copy_n(buffer.mapped, buffer.result->size(), buffer.result->begin());
}

} // namespace unpoint::runtime
