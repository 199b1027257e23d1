#pragma once

#include "device/context.h"

namespace unpoint::device {

/// One layout serves copies, sampling, storage and drawing.
constexpr VkImageLayout imageLayout = VK_IMAGE_LAYOUT_GENERAL;

VkFormat formatOf(TexelFormat format);

/// A texture on the device, with a view of all of it. It starts as zeros.
class Image : public Resource {
public:
  /// With no usage `wanted`, it can be sampled, and also stored to if the device allows that for its format.
  Image(std::shared_ptr<Context> owner, const TextureLayout &layout, Dimension dimension, VkImageUsageFlags wanted = 0);

  VkImage handle() const { return memory.image; }
  VkImageView view() const { return *ownView; }
  VkImageSubresourceRange whole() const;
  /// Of all that the device holds, with the levels back to back.
  uint64_t storedBytes() const;
  std::vector<VkBufferImageCopy> copiesFrom(VkDeviceSize bufferOffset) const;
  /// Throws a `RunError` unless a shader can use it so.
  void checkUse(TextureType::Use use, bool isFiltered) const;

  const TextureLayout layout;
  const Dimension dimension;
  Once start;

private:
  struct Memory {
    ~Memory();
    const Context &context;
    VkImage image = VK_NULL_HANDLE;
    VmaAllocation_T *allocation = nullptr;
  };

  void checkSupport(const VkImageCreateInfo &info) const;

  const TextureLayout stored;
  VkFormatFeatureFlags abilities;
  VkImageUsageFlags usage;
  Memory memory;
  Owned<VkImageView> ownView;
};

} // namespace unpoint::device
