// The old way to write offsetof is a constant that Clang leaves unfolded.
#include "../case.h"

struct Record {
  uint32_t words[5];
  char tail[2];
};

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  __builtin_memcpy(out, in, (unsigned)(uintptr_t)&((struct Record *)0)->tail);
}
