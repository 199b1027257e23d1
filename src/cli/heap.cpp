#include "cli/heap.h"

#include "core/limits.h"

#include <new>
#include <utility>

namespace unpoint::cli {
namespace {

thread_local bool askedForTooMuch = false;

} // namespace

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
