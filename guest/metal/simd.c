// What Metal says of SIMD groups and quads, beyond <unpoint/subgroup.h>. The front end for AIR calls these.
#include <unpoint/gpu.h>

#define ROUTINE __attribute__((always_inline))

enum { QUAD = 4, SIMD = 32 };

uint32_t unpoint_full_group_size(uint32_t dim);

static uint32_t threads(uint32_t size(uint32_t)) { return size(0) * size(1) * size(2); }

ROUTINE uint32_t unpoint_metal_quad_lane(void) { return unpoint_subgroup_lane() % QUAD; }
ROUTINE uint32_t unpoint_metal_quad_id(void) { return unpoint_local_index() / QUAD; }
ROUTINE uint32_t unpoint_metal_quad_count(void) { return (threads(unpoint_group_size) - 1) / QUAD + 1; }
ROUTINE uint32_t unpoint_metal_full_quad_count(void) { return (threads(unpoint_full_group_size) - 1) / QUAD + 1; }
ROUTINE uint32_t unpoint_metal_full_simd_count(void) { return (threads(unpoint_full_group_size) - 1) / SIMD + 1; }

ROUTINE uint32_t unpoint_metal_ballot(uint32_t condition) {
  uint32_t words[4];
  unpoint_subgroup_ballot(condition, words);
  return words[0];
}
