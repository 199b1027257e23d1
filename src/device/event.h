#pragma once

#include "device/context.h"

namespace unpoint::device {

/// The end of one batch.
struct Fence : Resource {
  explicit Fence(std::shared_ptr<Context> owner);

  Owned<VkFence> handle;
};

/// A point in a queue's work. Once the queue has been flushed, any thread may ask about it.
struct Event : Resource {
  explicit Event(std::shared_ptr<const Fence> end);

  bool isDone() const { return context->isSignalled(*fence->handle); }
  void wait() const { context->wait(*fence->handle, /*isInterruptible=*/true); }
  /// Waits for both. None if the device has no clock.
  std::optional<double> secondsSince(const Event &earlier) const;

  std::shared_ptr<const Fence> fence;
  Owned<VkQueryPool> clock; ///< of one timestamp, if the device has any
};

} // namespace unpoint::device
