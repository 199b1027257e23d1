// Warps have 32 lanes on any device.
#include "check.h"

#include <cooperative_groups.h>
#include <mma.h>

namespace cg = cooperative_groups;
constexpr int threads = 64, columns = 14;

__global__ void exchange(int (*rows)[columns]) {
  const int id = threadIdx.x, lane = id % 32;
  int *out = rows[id];
  out[0] = __shfl_sync(~0U, id, 3, 8), out[1] = __shfl_up_sync(~0U, id, 2, 16);
  out[2] = __shfl_down_sync(~0U, id + 0.0, 5), out[3] = __shfl_xor_sync(~0U, (long long)id << 32, 9) >> 32;
  out[4] = __match_any_sync(~0U, id % 3), out[5] = __reduce_add_sync(lane < 8 ? 0xff : ~0xffU, id);
  out[6] = __syncthreads_count(id % 5 == 0) + 100 * __syncthreads_and(id < 63);
  const auto tile = cg::tiled_partition<4>(cg::this_thread_block());
  out[7] = cg::reduce(tile, id, cg::plus<int>()) + 1000 * tile.meta_group_rank();
  if (lane % 4 == 1) {
    const cg::coalesced_group active = cg::coalesced_threads();
    out[8] = __ballot_sync(0x22222222, lane > 16), out[9] = cg::exclusive_scan(active, 2) + 100 * active.shfl(id, 1);
  }
  asm("{ .reg .pred p; .reg .u32 r; shfl.sync.up.b32 r|p, %1, 1, 0, -1; mov.u32 %0, 7; @p add.u32 %0, r, %%laneid; }"
      : "=r"(out[10])
      : "r"(id));
  long long wide = id;
  asm("{ .reg .b32 h<2>; mov.b64 {h0, h1}, %0; /* swap */ mov.b64 %0, {h1, h0}; }" : "+l"(wide));
  out[11] = wide >> 32;
  asm("bfe.s32 %0, %1, 1, 3;" : "=r"(out[12]) : "r"(id));
  asm volatile("ld.global.ca.u32 %0, [%1+4];" : "=r"(out[13]) : "l"(out) : "memory");
}

template <int M, int N> __global__ void multiply(float *c, const half *a, const half *b) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, M, N, 16, half, row_major> left;
  fragment<matrix_b, M, N, 16, half, col_major> right;
  fragment<accumulator, M, N, 16, float> sum;
  fill_fragment(sum, 1);
  load_matrix_sync(left, a, 16), load_matrix_sync(right, b, 16);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(c, sum, N, mem_row_major);
}

template <int M, int N> void checkProduct() {
  std::vector<half> a, b;
  for (int at = 0; at < 512; at++) a.push_back(at % 7), b.push_back(at % 11 - 5);
  const Array<float> c(M * N);
  multiply<M, N><<<1, 32>>>(c, Array(a), Array(b));
  const std::vector<float> product = c.read();
  for (int at = 0; at < M * N; at++) {
    float sum = 1;
    for (int k = 0; k < 16; k++) sum += a[at / N * 16 + k] * b[at % N * 16 + k];
    CHECK(product[at] == sum);
  }
}

int main() {
  const Array<int> results(threads * columns);
  exchange<<<1, threads>>>((int (*)[columns])results.data);
  const std::vector<int> all = results.read();
  for (int id = 0; id < threads; id++) {
    const int *out = &all[id * columns], lane = id % 32, first = id - lane;
    unsigned alike = 0;
    for (int other = 0; other < 32; other++) alike |= (unsigned)((first + other) % 3 == id % 3) << other;
    CHECK(out[0] == id / 8 * 8 + 3 && out[1] == (id % 16 < 2 ? id : id - 2));
    CHECK(out[2] == (lane < 27 ? id + 5 : id) && out[3] == (id ^ 9) && (unsigned)out[4] == alike);
    CHECK(out[5] == (lane < 8 ? 8 * first + 28 : 24 * first + 468) && out[6] == 13 && out[7] == id / 4 * 1016 + 6);
    CHECK(lane % 4 != 1 || (out[8] == 0x22220000 && out[9] == lane / 4 * 2 + 100 * (first + 5)));
    CHECK(out[10] == (lane ? id - 1 + lane : 7) && out[11] == id && out[12] == (id / 2 % 8 ^ 4) - 4 &&
          out[13] == out[1]);
  }
  checkProduct<16, 16>();
  checkProduct<32, 8>();
  return passed();
}
