// The product of two square matrices, through tiles in local memory. The size is a multiple of the tile's.
#define TILE 16

kernel void matmul(global float *c, global const float *a, global const float *b, int size) {
  local float tileA[TILE][TILE], tileB[TILE][TILE];
  const size_t x = get_local_id(0), y = get_local_id(1);
  const size_t column = get_global_id(0), row = get_global_id(1);

  float sum = 0;
  for (int start = 0; start < size; start += TILE) {
    tileA[y][x] = a[row * size + start + x];
    tileB[y][x] = b[(start + y) * size + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++) sum += tileA[y][k] * tileB[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * size + column] = sum;
}
