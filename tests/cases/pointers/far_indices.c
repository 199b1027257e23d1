// Indices whose parts lie far outside any region, and a reload that the optimizer does not see through.
#include "../case.h"

WORKGROUP uint32_t rows[64 * 4], quads[64 * 4];

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  const uint32_t me = unpoint_local_id(0), unknownZero = in[0] == 123456789;

  // An emulator's memory, at a high address.
  const uint32_t ram[4] = {in[1], in[2], in[3], in[4]};
  const uint64_t address = (0x80000000u + in[5] % 4) ^ (uint64_t)unknownZero << 40;
  out[0] = ram[address - 0x80000000u];

  const uint32_t wrapped = (((0x7ffffff0u + 4 * me) ^ unknownZero << 20) & ~3u) - 0x7ffffff0u;
  for (size_t i = 0; i < 4; i++) rows[wrapped + i] = in[i];
  unpoint_barrier();
  for (size_t i = 0; i < 4; i++) out[1 + i] = rows[4 * me + i];

  const uint32_t row = me + (unknownZero << 30);
  for (size_t i = 0; i < 4; i++) quads[4 * me + i] = in[8 + i];
  unpoint_barrier();
  uint32_t *quad = quads + 4 * (uint64_t)row;
  quad[0] = quad[1] = quad[2] = in[6];
  quad[3] += 1;
  out[5] = quads[4 * row + 1];
}
