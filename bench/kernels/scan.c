// Running sums along each row. A workgroup takes a row tile by tile, and an invocation four numbers of a tile.
// `group` is the size of a workgroup.
#include <stddef.h>
#include <unpoint/gpu.h>

enum { GROUP = 128, EACH = 4, TILE = GROUP * EACH };

UNPOINT_WORKGROUP uint32_t front[GROUP], back[GROUP];

/// The running sums of the invocations' values.
static const uint32_t *scan_group(uint32_t value, size_t me, size_t group) {
  uint32_t *sums = front, *next = back;
  sums[me] = value;
  unpoint_barrier();
  for (size_t reach = 1; reach < group; reach *= 2) {
    next[me] = me >= reach ? sums[me] + sums[me - reach] : sums[me];
    unpoint_barrier();
    uint32_t *old = sums;
    sums = next;
    next = old;
  }
  return sums;
}

UNPOINT_KERNEL void scan(uint32_t *out, const uint32_t *in, uint32_t tiles, uint32_t group) {
  const size_t me = unpoint_local_id(0), row = unpoint_group_id(0);
  uint32_t carry = 0;
  for (size_t tile = 0; tile < tiles; tile++) {
    const size_t start = (row * tiles + tile) * TILE + me * EACH;
    uint32_t running[EACH], total = 0;
    for (int i = 0; i < EACH; i++) running[i] = total += in[start + i];

    const uint32_t *sums = scan_group(total, me, group);
    for (int i = 0; i < EACH; i++) out[start + i] = carry + sums[me] - total + running[i];
    carry += sums[GROUP - 1];
    unpoint_barrier();
  }
}
