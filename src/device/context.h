#pragma once

#include "abi/interrupt.h"
#include "device/adapter.h"
#include "system/disk_cache.h"

#include <atomic>
#include <mutex>

// NOLINTBEGIN(readability-identifier-naming): the allocator's names
struct VmaAllocator_T;
struct VmaAllocation_T;
// NOLINTEND(readability-identifier-naming)

namespace unpoint::device {

/// An open device. All that is made on it shares in owning it. Any number of threads may use it at once.
class Context {
public:
  explicit Context(Adapter chosen, DiskCache cache = DiskCache::fromEnvironment());
  /// The host's device, which must outlive this. The host must not use `queue` while a call here may.
  Context(Adapter chosen, VkDevice device, VkQueue queue);
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;
  ~Context();

  /// Work runs in the order of its submission.
  void submit(VkCommandBuffer commands, VkFence fence);
  bool isSignalled(VkFence fence);
  /// Only a caller that is between two commands can take an interruption.
  void wait(VkFence fence, bool isInterruptible);

  /// Whether the host may have work of its own in the queue.
  bool isShared() const { return !isOwned; }
  /// Whether a wait has run out. The device may still be using anything, so nothing can be destroyed any more.
  bool isStuck() const { return failure == VK_TIMEOUT; }
  /// Throws a `RunError` if the device is stuck or lost.
  void checkAlive() const;

  Adapter adapter; ///< does not change once the device is in use
  const Instance &vk;
  const DiskCache cache;
  VkDevice handle = VK_NULL_HANDLE;
  VmaAllocator_T *allocator = nullptr;
  /// The host can read and write the device's own memory at full speed, so copies need no staging.
  bool isUnified = false;
  std::atomic<std::chrono::milliseconds> timeLimit{}; ///< of one wait; zero for none
  Interrupt interrupt;

private:
  void createAllocator();
  void noteFailure(VkResult result, const char *action);

  bool isOwned;
  VkQueue queue = VK_NULL_HANDLE;
  std::mutex submitting;
  std::atomic<VkResult> failure = VK_SUCCESS;
};

/// A Vulkan object, destroyed with this. Its context must outlive it.
template <class Handle> class Owned {
public:
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks *);

  Owned() = default;
  Owned(const Context &context, Handle handle, Destroy destroy) : held(handle, {&context, destroy}) {}
  /// `action` completes "the driver could not ...".
  template <class Info>
  Owned(const Context &context, VkResult (*create)(VkDevice, const Info *, const VkAllocationCallbacks *, Handle *),
        Destroy destroy, const Info &info, const char *action) {
    Handle handle = VK_NULL_HANDLE;
    check(create(context.handle, &info, nullptr, &handle), action);
    *this = {context, handle, destroy};
  }

  Handle operator*() const { return held.get(); }

private:
  struct Destroyer {
    void operator()(Handle handle) const {
      if (!context->isStuck()) destroy(context->handle, handle, nullptr);
    }
    const Context *context;
    Destroy destroy;
  };
  std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer> held;
};

/// Like `std::call_once`, whose exceptions would have to unwind through the C library.
class Once {
public:
  void run(const auto &work) {
    if (isDone) return;
    const std::scoped_lock lock(mutex);
    if (!isDone) work();
    isDone = true;
  }

private:
  std::atomic<bool> isDone = false;
  std::mutex mutex;
};

/// Something that recorded work refers to. The work keeps it alive.
struct Resource {
  explicit Resource(std::shared_ptr<Context> context) : context(std::move(context)) {}
  Resource(const Resource &) = delete;
  Resource &operator=(const Resource &) = delete;

  const std::shared_ptr<Context> context;
  mutable std::atomic<uint32_t> batchesUsing = 0; ///< those not yet seen to have ended, of all queues
};

} // namespace unpoint::device
