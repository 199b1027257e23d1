#include "driver/threads.h"

#include <clang/Basic/Stack.h>

#include <csignal>
#include <sys/mman.h>
#include <ucontext.h>

#if LLVM_ADDRESS_SANITIZER_BUILD
#include <sanitizer/common_interface_defs.h>
#endif

namespace unpoint::driver {
namespace {

constexpr size_t stackBytes = size_t{128} << 20;
constexpr size_t guardBytes = size_t{1} << 20;
constexpr size_t signalStackBytes = size_t{256} << 10;
constexpr size_t allBytes = signalStackBytes + guardBytes + stackBytes;

/// AddressSanitizer must know which stack is in use.
class StackSwitch {
public:
#if LLVM_ADDRESS_SANITIZER_BUILD
  void leave(const stack_t &to) { __sanitizer_start_switch_fiber(&frames, to.ss_sp, to.ss_size); }
  void arrive() { __sanitizer_finish_switch_fiber(nullptr, &origin, &originBytes); }
  void goBack() { __sanitizer_start_switch_fiber(nullptr, origin, originBytes); }
  void beBack() { __sanitizer_finish_switch_fiber(frames, nullptr, nullptr); }

private:
  void *frames = nullptr;
  const void *origin = nullptr;
  size_t originBytes = 0;
#else
  void leave(const stack_t & /*to*/) {}
  void arrive() {}
  void goBack() {}
  void beBack() {}
#endif
};

/// Cheaper than a thread for each request. Memory is taken only as it is touched.
class LargeStack {
public:
  LargeStack() {
    void *mapping =
        mmap(nullptr, allBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    memory = static_cast<char *>(mapping);
    mprotect(memory + signalStackBytes, guardBytes, PROT_NONE);
    const stack_t forSignals{.ss_sp = memory, .ss_size = signalStackBytes};
    sigaltstack(&forSignals, &earlierForSignals);
    // Clang moves to a new thread, with a small stack, when it is nearly 8 MiB from this mark. It never is, since the
    // mark lies on the thread's own stack.
    clang::noteBottomOfStack();
  }
  LargeStack(const LargeStack &) = delete;
  LargeStack &operator=(const LargeStack &) = delete;
  ~LargeStack() {
    sigaltstack(&earlierForSignals, nullptr);
    munmap(memory, allBytes);
  }

  static LargeStack &ofThisThread() {
    thread_local LargeStack stack;
    return stack;
  }

  void run(llvm::function_ref<void()> task) {
    if (work) return task();
    work = task;
    ucontext_t caller;
    ucontext_t callee;
    getcontext(&callee);
    callee.uc_stack = {.ss_sp = memory + signalStackBytes + guardBytes, .ss_size = stackBytes};
    callee.uc_link = &caller;
    makecontext(&callee, [] { ofThisThread().enter(); }, 0);
    sanitizer.leave(callee.uc_stack);
    swapcontext(&caller, &callee);
    sanitizer.beBack();
    work = nullptr;
    if (thrown) std::rethrow_exception(std::exchange(thrown, nullptr));
  }

private:
  void enter() {
    sanitizer.arrive();
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
    sanitizer.goBack();
  }

  char *memory;
  stack_t earlierForSignals{};
  llvm::function_ref<void()> work; ///< set while the stack is in use
  std::exception_ptr thrown;
  StackSwitch sanitizer;
};

} // namespace

void onLargeStack(llvm::function_ref<void()> work) { LargeStack::ofThisThread().run(work); }

std::future<void> Threads::start(std::function<void()> task) {
  const auto packaged = std::make_shared<std::packaged_task<void()>>([task = std::move(task)] { onLargeStack(task); });
  pool.async([packaged] { (*packaged)(); });
  return packaged->get_future();
}

} // namespace unpoint::driver
