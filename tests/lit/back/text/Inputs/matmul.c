#include <unpoint/gpu.h>

enum { TILE = 16 };

// c = a * b, for square matrices whose side is a multiple of TILE.
UNPOINT_KERNEL UNPOINT_WORKGROUP_SIZE(TILE, TILE) void matmul(float *c, const float *a, const float *b, uint32_t n) {
  UNPOINT_WORKGROUP float tile_a[TILE][TILE], tile_b[TILE][TILE];
  uint32_t x = unpoint_local_id(0), y = unpoint_local_id(1);
  uint32_t column = unpoint_global_id(0), row = unpoint_global_id(1);
  float sum = 0;
  for (uint32_t start = 0; start < n; start += TILE) {
    tile_a[y][x] = a[row * n + start + x];
    tile_b[y][x] = b[(start + y) * n + column];
    unpoint_barrier();
    for (uint32_t k = 0; k < TILE; k++) sum += tile_a[y][k] * tile_b[k][x];
    unpoint_barrier();
  }
  c[row * n + column] = sum;
}
