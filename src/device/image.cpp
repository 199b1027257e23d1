#include "device/image.h"

#include "abi/error.h"
#include "abi/textures.h"
#include "core/textures.h"
#include "device/allocator.h"

#include <bit>

namespace unpoint::device {
namespace {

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

Dimension storedDimension(Dimension dimension) { return dimension == Dimension::Buffer ? Dimension::D2 : dimension; }

VkFormatFeatureFlags abilitiesOf(TexelFormat format, const Context &context) {
  VkFormatProperties properties;
  context.vk.vkGetPhysicalDeviceFormatProperties(context.adapter.handle, formatOf(format), &properties);
  return properties.optimalTilingFeatures;
}

} // namespace

VkFormat formatOf(TexelFormat format) {
  if (formatNamed(nameOf(format)) != format) fail("there is no such texel format");
  return formats[static_cast<size_t>(format.number)][std::countr_zero(format.bits / 8U)]
                [std::countr_zero(format.channels)];
}

Image::Image(std::shared_ptr<Context> owner, const TextureLayout &layout, Dimension dimension, VkImageUsageFlags wanted)
    : Resource(std::move(owner)), layout(layout), dimension(dimension), stored(storedLayout(layout, dimension)),
      abilities(abilitiesOf(layout.format, *context)), usage(wanted), memory{*context} {
  context->checkAlive();
  if (!hasShape(layout, {.dimension = dimension}))
    misuse("a ", nameOf(dimension), " texture cannot have ", layout.size[0], 'x', layout.size[1], 'x', layout.size[2],
           " texels, ", layout.layers, " layers and ", layout.levels, " levels");
  const bool canBeStored = layout.levels == 1 && (abilities & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT);
  if (!usage) usage = VK_IMAGE_USAGE_SAMPLED_BIT | (canBeStored ? VK_IMAGE_USAGE_STORAGE_BIT : 0);
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .flags = isCube(dimension) ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0U,
                               .imageType =
                                   static_cast<VkImageType>(VK_IMAGE_TYPE_1D + axesOf(storedDimension(dimension)) - 1),
                               .format = formatOf(stored.format),
                               .extent = {stored.size[0], stored.size[1], stored.size[2]},
                               .mipLevels = stored.levels,
                               .arrayLayers = stored.layers,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  checkSupport(info);
  const VmaAllocationCreateInfo request{.requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
  check(vmaCreateImage(context->allocator, &info, &request, &memory.image, &memory.allocation, nullptr),
        "create a texture");
  const VkImageViewCreateInfo viewInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                       .image = memory.image,
                                       .viewType = viewTypeOf(storedDimension(dimension)),
                                       .format = info.format,
                                       .subresourceRange = whole()};
  ownView = {*context, context->vk.vkCreateImageView, context->vk.vkDestroyImageView, viewInfo,
             "create a view of a texture"};
}

Image::Memory::~Memory() {
  if (!context.isStuck()) vmaDestroyImage(context.allocator, image, allocation);
}

void Image::checkSupport(const VkImageCreateInfo &info) const {
  if (dimension == Dimension::CubeArray && !context->adapter.info.features.has(Feature::CubeArrays))
    fail("the device has no arrays of cubes");
  VkImageFormatProperties most;
  if (context->vk.vkGetPhysicalDeviceImageFormatProperties(context->adapter.handle, info.format, info.imageType,
                                                           info.tiling, info.usage, info.flags, &most) != VK_SUCCESS)
    fail("the device has no ", nameOf(storedDimension(dimension)), usage & VK_IMAGE_USAGE_STORAGE_BIT ? " storage" : "",
         usage & attachmentUsage ? " render targets of " : " textures of ", nameOf(layout.format));
  const auto [width, height, depth] = most.maxExtent;
  if (info.extent.width > width || info.extent.height > height || info.extent.depth > depth ||
      info.arrayLayers > most.maxArrayLayers)
    fail("a texture is larger than the device allows: ", width, 'x', height, 'x', depth, " texels, and ",
         most.maxArrayLayers, " layers");
}

void Image::checkUse(TextureType::Use use, bool isFiltered) const {
  if (use != TextureType::Use::Sampled && !(usage & VK_IMAGE_USAGE_STORAGE_BIT))
    fail("the device has no ", nameOf(storedDimension(dimension)), " storage textures of ", nameOf(layout.format));
  if (isFiltered && !(abilities & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
    fail("the device cannot filter ", nameOf(layout.format), "; name that format when compiling");
}

VkImageSubresourceRange Image::whole() const {
  const bool isDepth = layout.format.number == TexelFormat::Number::Depth;
  return {isDepth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, layout.levels, 0, layout.layers};
}

uint64_t Image::storedBytes() const { return bytesInLevels(stored, stored.levels); }

std::vector<VkBufferImageCopy> Image::copiesFrom(VkDeviceSize bufferOffset) const {
  std::vector<VkBufferImageCopy> copies;
  for (uint32_t level = 0; level < stored.levels; ++level) {
    const auto [width, height, depth] = sizeOfLevel(stored, level);
    copies.push_back({.bufferOffset = bufferOffset + bytesInLevels(stored, level),
                      .imageSubresource = {whole().aspectMask, level, 0, stored.layers},
                      .imageExtent = {width, height, depth}});
  }
  return copies;
}

} // namespace unpoint::device
