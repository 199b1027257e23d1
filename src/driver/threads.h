// Where the compiler's work runs. Clang and LLVM recurse as deep as a program nests, so the stated limits hold only on
// a stack of a known size.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/ThreadPool.h>

namespace unpoint::driver {

/// Runs `work` on this thread, but on a stack that is large enough for any program within the limits, however small
/// the thread's own is. A signal handler has room to run if even that overflows. Exceptions pass through.
void onLargeStack(llvm::function_ref<void()> work);

/// Threads whose tasks run on such stacks. Destroying it waits for them.
class Threads {
public:
  /// 0 is one for each processor.
  explicit Threads(unsigned count) : pool(llvm::hardware_concurrency(count)) {}

  unsigned count() const { return pool.getMaxConcurrency(); }
  /// The future holds what the task throws.
  std::future<void> start(std::function<void()> task);

private:
  llvm::DefaultThreadPool pool;
};

} // namespace unpoint::driver
