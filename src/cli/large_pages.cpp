// Large pages, for the heap and for the program's own code. A system that has none ignores both requests.
#include <link.h>
#include <span>
#include <sys/auxv.h>
#include <sys/mman.h>

/// jemalloc's settings. Passes chase pointers through all of the heap, and with small pages each step gets slower as
/// the program grows.
extern "C" {
const char *malloc_conf = "thp:always";
}

namespace {

/// A small compile runs a little of every part of 40 MB of code, and takes hundreds of faults to map it. The first run
/// has Linux gather that code into large pages, which stay in its cache of files for all later ones.
[[gnu::constructor]] void mapCodeInLargePages() {
  constexpr int collapse = 25; // MADV_COLLAPSE, which glibc names from 2.37 on
  // NOLINTBEGIN(performance-no-int-to-ptr): the program is not relocated, so these are its addresses.
  for (const auto &segment : std::span(reinterpret_cast<const ElfW(Phdr) *>(getauxval(AT_PHDR)), getauxval(AT_PHNUM))) {
    if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X)) continue;
    const size_t lead = segment.p_vaddr % getauxval(AT_PAGESZ);
    madvise(reinterpret_cast<void *>(segment.p_vaddr - lead), lead + segment.p_memsz, collapse);
  }
  // NOLINTEND(performance-no-int-to-ptr)
}

} // namespace
