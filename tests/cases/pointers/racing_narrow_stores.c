// Four threads store different bits to one byte or half-word. Whichever wins, exactly one bit is set.
#include "../case.h"

WORKGROUP uint8_t bytes[16];
WORKGROUP uint16_t halves[16];

static uint32_t hasOneBit(uint32_t bits) { return bits && !(bits & (bits - 1)); }

void k(uint32_t *out, const uint32_t *in) {
  const uint32_t me = unpoint_local_id(0), team = me / 4, bit = 1u << me % 4;
  uint32_t *const common = out + 16 * (unpoint_global_id(0) & ~3u) + 8;
  OWN_WORDS;
  bytes[team] = bit;
  ((volatile uint16_t *)halves)[team] = bit << 6;
  ((volatile uint8_t *)common)[1] = bit;
  ((uint16_t *)common)[1] = bit << 6;
  __atomic_store_n((uint8_t *)common, bit, __ATOMIC_RELAXED);
  unpoint_barrier();
  out[0] = hasOneBit(bytes[team]);
  out[1] = hasOneBit(halves[team]);
  out[2] = hasOneBit(((uint8_t *)common)[0]);
  out[3] = hasOneBit(((uint8_t *)common)[1]);
  out[4] = hasOneBit(((uint16_t *)common)[1]);
  unpoint_barrier();
  out[8] = 0;
}
