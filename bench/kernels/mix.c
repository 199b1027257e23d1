#include <unpoint/gpu.h>

UNPOINT_KERNEL void mix(uint32_t *words, uint32_t more) {
  words[unpoint_global_id(0)] = 3 * words[unpoint_global_id(0)] + more;
}
