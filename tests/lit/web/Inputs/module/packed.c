#include <stdatomic.h>
#include <unpoint/gpu.h>

typedef float Four __attribute__((ext_vector_type(4)));

UNPOINT_KERNEL void packed(Four *sums, atomic_uint *counts, char *letters, const float *first, const Four *second,
                           const int *third, const int *again, const char *text) {
  const uint32_t i = unpoint_global_id(0);
  if (i >= UNPOINT_LENGTH(sums)) return;
  sums[i] += first[i] * second[i] + (float)(third[i] + again[0]);
  atomic_fetch_add(&counts[1], UNPOINT_LENGTH(second) + 10 * UNPOINT_LENGTH(text));
  letters[i + 1] = text[i];
}
