// Workgroup variables start from their initializers. Each group leaves them so, since the CPU's has only one copy.
#include "../case.h"

WORKGROUP uint32_t table[4] = {1, 2, 3, 4};
WORKGROUP float large[200] = {[0] = 1, [70] = 2, [199] = 3};
WORKGROUP char text[7] = "abcdef";
WORKGROUP struct {
  uint16_t tag;
  uint32_t *target;
} link = {9, table + 2};

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  WORKGROUP uint32_t sum = 0;
  out[0] = table[in[0] & 3];
  for (int i = 0; i < 200; i++) out[1] += i * large[i];
  out[2] = text[in[1] % 7];
  out[3] = link.tag + *link.target;
  __atomic_fetch_add(&sum, in[2], __ATOMIC_RELAXED);
  unpoint_barrier();
  out[4] = sum;
  unpoint_barrier();
  if (unpoint_local_id(0) == 0) sum = 0;
}
