#include "device/event.h"

namespace unpoint::device {
namespace {

uint64_t ticksOf(const Event &event) {
  event.wait();
  uint64_t ticks = 0;
  check(event.context->vk.vkGetQueryPoolResults(event.context->handle, *event.clock, 0, 1, sizeof ticks, &ticks,
                                                sizeof ticks, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read the clock");
  return ticks;
}

} // namespace

Fence::Fence(std::shared_ptr<Context> owner)
    : Resource(std::move(owner)), handle(*context, context->vk.vkCreateFence, context->vk.vkDestroyFence,
                                         VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, "create a fence") {}

Event::Event(std::shared_ptr<const Fence> end) : Resource(end->context), fence(std::move(end)) {
  const VkQueryPoolCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 1};
  if (context->adapter.timestampBits)
    clock = {*context, context->vk.vkCreateQueryPool, context->vk.vkDestroyQueryPool, info, "create a clock"};
}

std::optional<double> Event::secondsSince(const Event &earlier) const {
  const Adapter &adapter = context->adapter;
  if (!adapter.timestampBits) return std::nullopt;
  const unsigned unused = 64 - adapter.timestampBits;
  const int64_t ticks = static_cast<int64_t>((ticksOf(*this) - ticksOf(earlier)) << unused) >> unused;
  return static_cast<double>(ticks) * adapter.limits.timestampPeriod * 1e-9;
}

} // namespace unpoint::device
