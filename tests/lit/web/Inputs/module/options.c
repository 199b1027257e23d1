#include <unpoint/gpu.h>

UNPOINT_KERNEL void place(uint32_t *to, const uint32_t *from, const uint32_t *absent) {
  const uint32_t i = unpoint_global_id(0);
  to[i] = absent ? *absent : *from + i + unpoint_group_count(0);
}
