#include "device/buffer.h"

#include "abi/alignment.h"
#include "abi/error.h"
#include "device/allocator.h"

#include <algorithm>

namespace unpoint::device {
namespace {

uint64_t roomFor(uint64_t size) { return alignUp(std::max<uint64_t>(size, 1), 16); }

VkBufferCreateInfo describeBuffer(const Context &context, uint64_t size) {
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .size = size,
                          .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                   VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                   VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT};
  if (context.adapter.info.features.has(Feature::Addresses)) info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  return info;
}

} // namespace

Buffer::Buffer(std::shared_ptr<Context> owner, uint64_t size, Place place) : Resource(std::move(owner)), size(size) {
  context->checkAlive();
  if (const uint64_t most = context->adapter.largestAllocation; size > most)
    fail("a buffer of ", size, " bytes is too large: ", context->adapter.info.name, " allocates at most ", most);
  const VkBufferCreateInfo info = describeBuffer(*context, roomFor(size));
  VmaAllocationCreateInfo request{.requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
  if (place == Place::Host || context->isUnified)
    request = {.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT,
               .requiredFlags = place == Place::Host ? hostMemory : unifiedMemory,
               .preferredFlags = VK_MEMORY_PROPERTY_HOST_CACHED_BIT};
  VmaAllocationInfo given;
  check(vmaCreateBuffer(context->allocator, &info, &request, &handle, &allocation, &given), "allocate memory");
  mapped = static_cast<uint8_t *>(given.pMappedData);
}

Buffer::Buffer(std::shared_ptr<Context> owner, uint64_t size, std::span<const uint8_t> start)
    : Buffer(std::move(owner), size, Place::Device) {
  if (mapped)
    std::fill(std::ranges::copy(start, mapped).out, mapped + roomFor(size), 0);
  else
    pendingStart.emplace(start.begin(), start.end());
}

Buffer::Buffer(std::shared_ptr<Context> owner, VkBuffer handle, uint64_t size)
    : Resource(std::move(owner)), size(size), handle(handle) {
  if (!size || size % sizeof(uint32_t))
    misuse("the host's buffer must be a whole number of words, not ", size, " bytes");
}

Buffer::Buffer(std::shared_ptr<Context> owner, HostPages pages)
    : Resource(std::move(owner)), size(pages.bytes.size()), mapped(pages.bytes.data()) {
  constexpr auto kind = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
  constexpr const char *action = "use the host's memory";
  const Instance &vk = context->vk;
  const VkExternalMemoryBufferCreateInfo external{.sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
                                                  .handleTypes = kind};
  VkBufferCreateInfo info = describeBuffer(*context, size);
  info.pNext = &external;
  overImported = {*context, vk.vkCreateBuffer, vk.vkDestroyBuffer, info, action};
  handle = *overImported;

  VkMemoryRequirements needs;
  vk.vkGetBufferMemoryRequirements(context->handle, handle, &needs);
  VkMemoryHostPointerPropertiesEXT offered{VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
  check(vk.vkGetMemoryHostPointerPropertiesEXT(context->handle, kind, mapped, &offered), action);
  const VmaAllocationCreateInfo request{.requiredFlags = hostMemory};
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkImportMemoryHostPointerInfoEXT import{
      .sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
      .pNext = context->adapter.info.features.has(Feature::Addresses) ? &flags : nullptr,
      .handleType = kind,
      .pHostPointer = mapped};
  VkMemoryAllocateInfo memory{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .pNext = &import, .allocationSize = size};
  check(vmaFindMemoryTypeIndex(context->allocator, needs.memoryTypeBits & offered.memoryTypeBits, &request,
                               &memory.memoryTypeIndex),
        action);
  imported = {*context, vk.vkAllocateMemory, vk.vkFreeMemory, memory, action};
  check(vk.vkBindBufferMemory(context->handle, handle, *imported, 0), action);
}

Buffer::~Buffer() {
  if (allocation && !context->isStuck()) vmaDestroyBuffer(context->allocator, handle, allocation);
}

uint64_t BufferView::address() const {
  const Context &context = *buffer->context;
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer->handle};
  return context.vk.vkGetBufferDeviceAddressKHR(context.handle, &info) + offset;
}

BufferView BufferView::part(uint64_t start, uint64_t bytes) const {
  if (start > size || bytes > size - start)
    misuse(bytes, " bytes from ", start, " do not lie within a buffer of ", size);
  BufferView view = *this;
  view.offset += start;
  view.size = bytes;
  view.lead = 0;
  return view;
}

} // namespace unpoint::device
