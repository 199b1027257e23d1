// More private memory than WGSL promises, in a local that a callee shares and in one that it does not.
#include "../case.h"

__attribute__((noinline)) static void scatter(uint32_t *table, const uint32_t *in) {
  for (uint32_t i = 0; i < 8; i++) table[in[i] % 5000] += in[i + 8];
}

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t table[5000];
  float own[2500];
  for (uint32_t i = 0; i < 8; i++) table[in[i] % 5000] = own[in[i] % 2500] = i;
  scatter(table, in);
  unpoint_barrier();
  table[4999] = table[2048] = in[0];
  for (uint32_t i = 0; i < 8; i++) out[i] = table[in[i] % 5000] + (uint32_t)own[in[i] % 2500];
}
