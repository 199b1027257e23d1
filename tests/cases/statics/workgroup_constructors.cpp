// The constructor of a workgroup variable, global or local, runs before any use and wipes no invocation's write.
#include "../case.h"

struct Cell {
  uint32_t value, tag;
  Cell() : value(0), tag(77) {}
};

WORKGROUP Cell tile[64];
static const uint32_t copied = tile[3].tag + 1;

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  const uint32_t me = unpoint_local_id(0);
  WORKGROUP Cell inner[64];
  tile[me].value = in[0];
  inner[me].value = in[1];
  unpoint_barrier();
  out[0] = tile[63 - me].value + tile[me].tag;
  out[1] = inner[63 - me].value + inner[me].tag;
  out[2] = copied;
  unpoint_barrier();
}
