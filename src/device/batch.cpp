#include "device/batch.h"

#include "abi/alignment.h"
#include "abi/error.h"

#include <algorithm>
#include <utility>

namespace unpoint::device {
namespace {

constexpr uint64_t arenaBytes = 64 << 10;
/// The most that Vulkan lets a device ask of an offset.
constexpr uint64_t anyAlignment = 256;

bool conflict(const Touch &one, const Touch &other) {
  return one.object == other.object && (one.writes || other.writes) && one.start < other.end && other.start < one.end;
}

} // namespace

Batch::Batch(std::shared_ptr<Context> owner) : context(std::move(owner)), descriptors(*context) {
  const Instance &vk = context->vk;
  const VkCommandPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                     .queueFamilyIndex = context->adapter.queueFamily};
  pool = {*context, vk.vkCreateCommandPool, vk.vkDestroyCommandPool, info, "create a command pool"};
  const VkCommandBufferAllocateInfo request{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = *pool, .commandBufferCount = 1};
  check(vk.vkAllocateCommandBuffers(context->handle, &request, &commands), "allocate commands");
}

void Batch::begin() {
  fence = std::make_shared<Fence>(context);
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(context->vk.vkBeginCommandBuffer(commands, &info), "record commands");
  addBarrier(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
}

void Batch::submit() {
  addBarrier(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT);
  check(context->vk.vkEndCommandBuffer(commands), "record commands");
  context->submit(commands, *fence->handle);
}

void Batch::retire() {
  for (const auto &call : std::exchange(completions, {})) call();
  check(context->vk.vkResetCommandPool(context->handle, *pool, 0), "free commands");
  descriptors.clear();
  release();
  arenaUsed = heldBytes = commandCount = 0;
}

void Batch::release() {
  for (const auto &resource : retained) --resource->batchesUsing;
  retained.clear();
}

void Batch::retain(const std::shared_ptr<const Resource> &resource) {
  if (resource->context != context) misuse("this belongs to another device");
  if (retained.insert(resource).second) ++resource->batchesUsing;
}

void Batch::addBarrier(VkPipelineStageFlags laterStages) {
  const VkMemoryBarrier all{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                            .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  context->vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, laterStages, 0, 1, &all, 0, nullptr, 0,
                                   nullptr);
  sinceBarrier.clear();
}

void Batch::order(std::span<const Touch> touches) {
  constexpr size_t mostRemembered = 64;
  const auto isHazard = [&](const Touch &touch) {
    return std::ranges::any_of(sinceBarrier, [&](const Touch &earlier) { return conflict(earlier, touch); });
  };
  if (sinceBarrier.size() > mostRemembered || std::ranges::any_of(touches, isHazard))
    addBarrier(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  sinceBarrier.insert(sinceBarrier.end(), touches.begin(), touches.end());
  ++commandCount;
}

BufferView Batch::stage(uint64_t size, std::span<const uint8_t> content) {
  BufferView view;
  if (size > arenaBytes / 4) {
    view = std::make_shared<Buffer>(context, size, Buffer::Place::Host);
  } else {
    if (!arena || arenaUsed + size > arenaBytes) {
      arena = std::make_shared<Buffer>(context, arenaBytes, Buffer::Place::Host);
      arenaUsed = 0;
    }
    view = BufferView(arena).part(arenaUsed, size);
    arenaUsed += alignUp(size, anyAlignment);
  }
  retain(view.buffer);
  heldBytes += size;
  uint8_t *start = view.buffer->mapped + view.offset;
  std::fill(std::ranges::copy(content, start).out, start + size, 0);
  return view;
}

BufferView Batch::scratch(uint64_t size) {
  const auto buffer = std::make_shared<Buffer>(context, size, Buffer::Place::Device);
  retain(buffer);
  heldBytes += size;
  return buffer;
}

bool Batch::isFull() const {
  constexpr uint32_t mostCommands = 128;
  constexpr uint64_t mostBytes = 16 << 20;
  return commandCount >= mostCommands || heldBytes >= mostBytes;
}

} // namespace unpoint::device
