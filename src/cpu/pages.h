#pragma once

#include "abi/alignment.h"
#include "abi/error.h"

#include <sys/mman.h>
#include <unistd.h>

namespace unpoint::cpu {

/// Zeros that last as long as the process, between pages that fault. They start at `wanted` if that is free.
inline std::span<uint8_t> mapPages(size_t size, uintptr_t wanted = 0) {
  const size_t page = getpagesize();
  const size_t usable = alignUp(size + 1, page);
  void *hint = reinterpret_cast<void *>(wanted ? wanted - page : 0); // NOLINT(performance-no-int-to-ptr)
  void *whole = mmap(hint, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (whole == MAP_FAILED || mprotect(static_cast<uint8_t *>(whole) + page, usable, PROT_READ | PROT_WRITE) != 0)
    fail("out of memory");
  return {static_cast<uint8_t *>(whole) + page, size};
}

} // namespace unpoint::cpu
