#include "device/descriptors.h"

#include "device/image.h"

namespace unpoint::device {
namespace {

Owned<VkDescriptorPool> createPool(const Context &context, const Pipeline &first) {
  constexpr uint32_t usualCount = 256;
  const auto count = static_cast<uint32_t>(std::max<size_t>(usualCount, first.slots.size()));
  const std::array<VkDescriptorPoolSize, 8> sizes = {{{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 4 * count},
                                                      {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, count},
                                                      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, count},
                                                      {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, count},
                                                      {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, count},
                                                      {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, count},
                                                      {VK_DESCRIPTOR_TYPE_SAMPLER, count},
                                                      {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, count}}};
  const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = count,
                                        .poolSizeCount = sizes.size(),
                                        .pPoolSizes = sizes.data()};
  return {context, context.vk.vkCreateDescriptorPool, context.vk.vkDestroyDescriptorPool, info,
          "create a descriptor pool"};
}

} // namespace

const std::vector<VkDescriptorSet> &DescriptorSets::setsFor(const Pipeline &pipeline,
                                                            std::span<const Descriptor> descriptors) {
  auto &own = known[&pipeline];
  const std::string_view key(reinterpret_cast<const char *>(descriptors.data()), descriptors.size_bytes());
  if (const auto found = own.find(key); found != own.end()) return found->second;

  std::vector<VkDescriptorSet> sets = allocate(pipeline);
  for (size_t index = 0; index < descriptors.size(); ++index) {
    const auto &[binding, slot] = pipeline.slots[index];
    const Descriptor &descriptor = descriptors[index];
    const VkDescriptorBufferInfo buffer{descriptor.buffer, descriptor.offset, descriptor.size};
    const VkDescriptorImageInfo image{descriptor.sampler, descriptor.view, imageLayout};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = sets[binding.set],
                                     .dstBinding = binding.binding,
                                     .descriptorCount = 1,
                                     .descriptorType = slot.type,
                                     .pImageInfo = descriptor.buffer ? nullptr : &image,
                                     .pBufferInfo = descriptor.buffer ? &buffer : nullptr};
    context.vk.vkUpdateDescriptorSets(context.handle, 1, &write, 0, nullptr);
  }
  return own.emplace(key, std::move(sets)).first->second;
}

std::vector<VkDescriptorSet> DescriptorSets::allocate(const Pipeline &pipeline) {
  std::vector<VkDescriptorSetLayout> layouts;
  layouts.reserve(pipeline.setLayouts.size());
  for (const auto &layout : pipeline.setLayouts) layouts.push_back(*layout);
  std::vector<VkDescriptorSet> sets(layouts.size());
  for (;; ++fullPools) {
    const bool isNew = fullPools == pools.size();
    if (isNew) pools.push_back(createPool(context, pipeline));
    const VkDescriptorSetAllocateInfo request{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorPool = *pools[fullPools],
                                              .descriptorSetCount = static_cast<uint32_t>(layouts.size()),
                                              .pSetLayouts = layouts.data()};
    const VkResult result = context.vk.vkAllocateDescriptorSets(context.handle, &request, sets.data());
    if (!isNew && (result == VK_ERROR_OUT_OF_POOL_MEMORY || result == VK_ERROR_FRAGMENTED_POOL)) continue;
    check(result, "allocate descriptors");
    return sets;
  }
}

void DescriptorSets::clear() {
  for (const auto &pool : pools) context.vk.vkResetDescriptorPool(context.handle, *pool, 0);
  fullPools = 0;
  known.clear();
}

} // namespace unpoint::device
