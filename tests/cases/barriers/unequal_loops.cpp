// Those that leave a loop early meet the others' later turns at the barriers that follow it.
#include "../case.h"

WORKGROUP uint32_t cells[2][64];

namespace {
struct Exchange {
  uint32_t me = unpoint_local_id(0), passed = 0;

  [[gnu::noinline]] uint32_t operator()(uint32_t value) {
    uint32_t *row = cells[passed++ & 1];
    row[me] = value;
    unpoint_barrier();
    return row[63 - me];
  }
};
} // namespace

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  Exchange exchange;
  uint32_t x = in[0];
  for (uint32_t turn = 0; turn < in[1] % 5; turn++) x = x * 3 + exchange(x);
  out[0] = x;
  while (exchange.passed < 5) x ^= exchange(x + 1);
  out[1] = x;
}
