// What cannot be compiled is no error while no kernel reaches it.
// EXCLUDE: -O0
#include "../case.h"

void read_from_disk(uint32_t *into) __attribute__((weak));
void host_only(uint32_t *into) { read_from_disk(into); }

static void fill(uint32_t *into, int on_host) {
  if (on_host) host_only(into);
  else *into = 7;
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  fill(out + (in[0] & 15), 0);
}
