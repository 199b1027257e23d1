#include "runtime/textures.h"

#include "core/textures.h"
#include "runtime/error.h"

#include <llvm/Support/MathExtras.h>

#include <bit>

namespace unpoint::runtime {
namespace {

using Use = TextureType::Use;

constexpr VkImageUsageFlags attachmentUsage =
    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;

#define FORMATS(n, suffix)                                                                                             \
  {VK_FORMAT_R##n##_##suffix, VK_FORMAT_R##n##G##n##_##suffix, VK_FORMAT_R##n##G##n##B##n##A##n##_##suffix}
/// By kind of number, width and count of channels.
constexpr VkFormat formats[7][3][3] = {
    {FORMATS(8, UNORM), FORMATS(16, UNORM)},
    {FORMATS(8, SNORM), FORMATS(16, SNORM)},
    {FORMATS(8, UINT), FORMATS(16, UINT), FORMATS(32, UINT)},
    {FORMATS(8, SINT), FORMATS(16, SINT), FORMATS(32, SINT)},
    {{}, FORMATS(16, SFLOAT), FORMATS(32, SFLOAT)},
    {FORMATS(8, SRGB)},
    {{}, {}, {VK_FORMAT_D32_SFLOAT}},
};
#undef FORMATS

VkImageViewType viewTypeOf(Dimension dimension) {
  constexpr std::array<VkImageViewType, 7> types = {
      VK_IMAGE_VIEW_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D_ARRAY, VK_IMAGE_VIEW_TYPE_2D,        VK_IMAGE_VIEW_TYPE_2D_ARRAY,
      VK_IMAGE_VIEW_TYPE_3D, VK_IMAGE_VIEW_TYPE_CUBE,     VK_IMAGE_VIEW_TYPE_CUBE_ARRAY};
  return types.at(static_cast<size_t>(dimension));
}

VkImageSubresourceRange wholeOf(const TextureLayout &layout) {
  const bool isDepth = layout.format.number == TexelFormat::Number::Depth;
  return {isDepth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, layout.levels, 0, layout.layers};
}

std::vector<VkBufferImageCopy> levelsOf(const TextureLayout &layout) {
  std::vector<VkBufferImageCopy> copies;
  for (uint32_t level = 0; level < layout.levels; ++level) {
    const auto [width, height, depth] = sizeOfLevel(layout, level);
    copies.push_back({.bufferOffset = bytesInLevels(layout, level),
                      .imageSubresource = {wholeOf(layout).aspectMask, level, 0, layout.layers},
                      .imageExtent = {width, height, depth}});
  }
  return copies;
}

} // namespace

VkFormat formatOf(TexelFormat format) {
  if (formatNamed(nameOf(format)) != format) fail("there is no such texel format");
  return formats[static_cast<size_t>(format.number)][std::countr_zero(format.bits / 8U)]
                [std::countr_zero(format.channels)];
}

VkCompareOp compareOpOf(SamplerState::Compare compare) {
  // Vulkan lists them in the same order, from `Never`.
  return static_cast<VkCompareOp>(std::max(static_cast<int>(compare) - 1, 0));
}

Size3 sizeOfLevel(const TextureLayout &layout, uint32_t level) {
  Size3 size = layout.size;
  for (uint32_t &extent : size) extent = std::max(extent >> level, 1U);
  return size;
}

uint64_t bytesInLevels(const TextureLayout &layout, uint32_t levels) {
  uint64_t total = 0;
  for (uint32_t level = 0; level < levels; ++level) {
    uint64_t bytes = uint64_t{texelBytes(layout.format)} * layout.layers;
    for (const uint32_t extent : sizeOfLevel(layout, level)) bytes = llvm::SaturatingMultiply<uint64_t>(bytes, extent);
    total = llvm::SaturatingAdd(total, bytes);
  }
  return total;
}

std::map<Binding, VkDescriptorType> Textures::descriptors() const {
  std::map<Binding, VkDescriptorType> types;
  for (const auto &[binding, bound] : job.textures)
    types[binding] = bound.use == Use::Sampled ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
  for (const auto &[binding, state] : job.samplers)
    types[binding] =
        job.textures.contains(binding) ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER : VK_DESCRIPTOR_TYPE_SAMPLER;
  return types;
}

void Textures::create() {
  for (const auto &[binding, bound] : job.textures) {
    const auto usage = bound.use == Use::Sampled ? VK_IMAGE_USAGE_SAMPLED_BIT : VK_IMAGE_USAGE_STORAGE_BIT;
    handles[binding] = {.imageView = add(bound, usage), .imageLayout = imageLayout};
  }
  for (const auto &[binding, state] : job.samplers) handles[binding].sampler = createSampler(state);
}

void Textures::checkSupport(const BoundTexture &bound, const VkImageCreateInfo &info) const {
  const std::string format = nameOf(bound.layout.format);
  VkImageFormatProperties most;
  if (vk.vkGetPhysicalDeviceImageFormatProperties(objects.adapter.handle, info.format, info.imageType, info.tiling,
                                                  info.usage, info.flags, &most) != VK_SUCCESS)
    fail("the device has no ", nameOf(bound.dimension), bound.use == Use::Sampled ? "" : " storage",
         info.usage & attachmentUsage ? " render targets of " : " textures of ", format);
  const auto [width, height, depth] = most.maxExtent;
  if (info.extent.width > width || info.extent.height > height || info.extent.depth > depth ||
      info.arrayLayers > most.maxArrayLayers)
    fail("a texture is larger than the device allows: ", width, 'x', height, 'x', depth, " texels, and ",
         most.maxArrayLayers, " layers");
  VkFormatProperties properties;
  vk.vkGetPhysicalDeviceFormatProperties(objects.adapter.handle, info.format, &properties);
  if (bound.filtered && !(properties.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
    fail("the device cannot filter ", format, "; name that format when compiling");
}

VkImageView Textures::add(const BoundTexture &bound, VkImageUsageFlags usage) {
  const TextureLayout &layout = bound.layout;
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .flags = isCube(bound.dimension) ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0U,
                               .imageType = static_cast<VkImageType>(VK_IMAGE_TYPE_1D + axesOf(bound.dimension) - 1),
                               .format = formatOf(layout.format),
                               .extent = {layout.size[0], layout.size[1], layout.size[2]},
                               .mipLevels = layout.levels,
                               .arrayLayers = layout.layers,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  checkSupport(bound, info);
  VkImage image = objects.create(vk.vkCreateImage, vk.vkDestroyImage, info, "create a texture");
  VkMemoryRequirements needs;
  vk.vkGetImageMemoryRequirements(objects.device.handle, image, &needs);
  VkDeviceMemory memory = objects.allocateMemory(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  check(vk.vkBindImageMemory(objects.device.handle, image, memory, 0), "bind a texture");
  const auto [host, mapped] = objects.allocateOnHost(*bound.content, bytesInLevels(layout, layout.levels));
  staged.push_back({bound, bound.use >= Use::Write || (usage & attachmentUsage), image, host, mapped});

  const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image,
                                   .viewType = viewTypeOf(bound.dimension),
                                   .format = info.format,
                                   .subresourceRange = wholeOf(layout)};
  return objects.create(vk.vkCreateImageView, vk.vkDestroyImageView, view, "create a view of a texture");
}

VkSampler Textures::createSampler(const SamplerState &wanted) {
  constexpr std::array addresses = {VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, VK_SAMPLER_ADDRESS_MODE_REPEAT,
                                    VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};
  constexpr std::array borders = {VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK, VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK,
                                  VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE};
  const SamplerState state = portable(wanted);
  const auto filter = [](SamplerState::Filter mode) {
    return mode == SamplerState::Filter::Linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  };
  const auto address = [&](size_t axis) { return addresses.at(static_cast<size_t>(state.address[axis])); };
  const bool compares = state.compare != SamplerState::Compare::None;
  const float anisotropy = std::min(static_cast<float>(state.anisotropy), objects.adapter.limits.maxSamplerAnisotropy);
  const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                 .magFilter = filter(state.magnify),
                                 .minFilter = filter(state.minify),
                                 .mipmapMode = state.mipmap == SamplerState::Mipmap::Linear
                                                   ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                   : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                                 .addressModeU = address(0),
                                 .addressModeV = address(1),
                                 .addressModeW = address(2),
                                 .anisotropyEnable = anisotropy > 1,
                                 .maxAnisotropy = anisotropy,
                                 .compareEnable = compares,
                                 .compareOp = compareOpOf(state.compare),
                                 .minLod = state.minLevel,
                                 .maxLod = state.maxLevel,
                                 .borderColor = borders.at(static_cast<size_t>(state.border))};
  return objects.create(vk.vkCreateSampler, vk.vkDestroySampler, info, "create a sampler");
}

void Textures::bind(std::span<const VkDescriptorSet> sets) const {
  for (const auto &[binding, type] : descriptors()) {
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = sets[binding.set],
                                     .dstBinding = binding.binding,
                                     .descriptorCount = 1,
                                     .descriptorType = type,
                                     .pImageInfo = &handles.at(binding)};
    vk.vkUpdateDescriptorSets(objects.device.handle, 1, &write, 0, nullptr);
  }
}

void Textures::upload(VkCommandBuffer commands) const {
  for (const Staged &texture : staged) {
    const VkImageMemoryBarrier start{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
                                     .newLayout = imageLayout,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = texture.image,
                                     .subresourceRange = wholeOf(texture.bound.layout)};
    vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr,
                            0, nullptr, 1, &start);
    const std::vector<VkBufferImageCopy> levels = levelsOf(texture.bound.layout);
    vk.vkCmdCopyBufferToImage(commands, texture.host, texture.image, imageLayout, levels.size(), levels.data());
  }
}

void Textures::download(VkCommandBuffer commands) const {
  for (const Staged &texture : staged) {
    if (!texture.isWritten) continue;
    const std::vector<VkBufferImageCopy> levels = levelsOf(texture.bound.layout);
    vk.vkCmdCopyImageToBuffer(commands, texture.image, imageLayout, texture.host, levels.size(), levels.data());
  }
}

void Textures::readBack() const {
  for (const auto &[bound, isWritten, image, host, mapped] : staged)
    if (isWritten) std::copy_n(mapped, bound.content->size(), bound.content->begin());
}

} // namespace unpoint::runtime
