#include "cli/heap.h"

#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace unpoint::cli {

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

} // namespace unpoint::cli
