#include "cli/heap.h"

#include "core/limits.h"

#include <cstdlib>
#include <malloc.h>
#include <new>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace unpoint::cli {
namespace {

thread_local bool askedForTooMuch = false;

} // namespace

void useLargePages() {
  // Only addresses are reserved: memory is taken as it is touched.
  constexpr int reserve = 256 << 20;
  constexpr int usualPadding = 128 << 10;
  constexpr int largestFromHeap = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, largestFromHeap);
  mallopt(M_TRIM_THRESHOLD, 2 * reserve);

  char *const start = static_cast<char *>(sbrk(0));
  mallopt(M_TOP_PAD, reserve);
  void *volatile moreThanIsLeft = std::malloc(2 * usualPadding);
  std::free(moreThanIsLeft);
  mallopt(M_TOP_PAD, usualPadding);
  madvise(start, static_cast<char *>(sbrk(0)) - start, MADV_HUGEPAGE);
}

void throwAllocationFailure() {
  if (std::exchange(askedForTooMuch, false)) throw PastLimit(limit::allocation);
  throw std::bad_alloc();
}

} // namespace unpoint::cli

/// LLVM's arenas and hash tables get their memory from this form, and nothing else does.
void *operator new(size_t size, std::align_val_t alignment, const std::nothrow_t & /*tag*/) noexcept try {
  unpoint::cli::askedForTooMuch = size > unpoint::limit::allocation.most;
  return unpoint::cli::askedForTooMuch ? nullptr : operator new(size, alignment);
} catch (const std::bad_alloc &) {
  return nullptr;
}
