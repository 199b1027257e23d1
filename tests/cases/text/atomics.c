// Every atomic, on a buffer that is also read and written plainly. All threads share the words of thread 0.
#include "../case.h"

void k(uint32_t *out, const uint32_t *in) {
  uint32_t *shared = out;
  OWN_WORDS;
  __atomic_fetch_add(&shared[0], in[0], __ATOMIC_RELAXED);
  __atomic_fetch_sub(&shared[1], in[1], __ATOMIC_RELAXED);
  __atomic_fetch_or(&shared[2], in[2] & in[3] & 0x0ff0f00f, __ATOMIC_RELAXED);
  __atomic_fetch_xor(&shared[3], in[3], __ATOMIC_RELAXED);
  __atomic_fetch_max(&shared[4], in[4], __ATOMIC_RELAXED);
  __atomic_fetch_max((int32_t *)&shared[5], (int32_t)in[5], __ATOMIC_RELAXED);
  __atomic_fetch_min((int32_t *)&shared[6], (int32_t)in[6], __ATOMIC_RELAXED);

  out[8] = in[8];
  out[9] = __atomic_fetch_min((int32_t *)&out[8], (int32_t)in[9], __ATOMIC_RELAXED);
  out[10] = __atomic_fetch_and(&out[8], in[10], __ATOMIC_RELAXED);
  out[11] = __atomic_fetch_min(&out[8], in[11], __ATOMIC_RELAXED);
  __atomic_store_n(&out[12], in[12] & 1, __ATOMIC_RELAXED);
  uint32_t expected = 1;
  out[13] = __atomic_compare_exchange_n(&out[12], &expected, 9, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED) + 2 * expected;
  out[14] = __atomic_exchange_n(&out[12], __atomic_load_n(&out[8], __ATOMIC_RELAXED), __ATOMIC_RELAXED);
}
