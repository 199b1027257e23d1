// Products of matrices that a warp holds. Element `i` of a lane's fragment is element `32 * i + lane` in the order of
// rows.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#ifdef __CUDACC__
namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

/// Keeps 10 bits, and rounds ties away from zero.
__UNPOINT_DEVICE float __float_to_tf32(float x) {
  return __builtin_isfinite(x) ? __uint_as_float((__float_as_uint(x) + 0x1000) & ~0x1fffU) : x;
}

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  typedef typename std::conditional<__is_same(T, precision::tf32), float, T>::type element_type;
  static const int __rows = __is_same(Use, matrix_b) ? K : M, __columns = __is_same(Use, matrix_a) ? K : N;
  enum { num_elements = __rows * __columns / 32 };
  static const layout_t __layout = __is_same(Layout, col_major) ? mem_col_major : mem_row_major;
  element_type x[num_elements];

  static __device__ unsigned __row(int index) { return (32 * index + __unpoint::lane()) / __columns; }
  static __device__ unsigned __column(int index) { return (32 * index + __unpoint::lane()) % __columns; }
  static __device__ unsigned __offset(int index, unsigned stride, layout_t layout) {
    return layout == mem_row_major ? __row(index) * stride + __column(index) : __column(index) * stride + __row(index);
  }
};

template <class Fragment>
__device__ void fill_fragment(Fragment &matrix, const typename Fragment::element_type &value) {
  for (auto &element : matrix.x) element = value;
}

template <class Fragment>
__device__ void load_matrix_sync(Fragment &matrix, const typename Fragment::element_type *from, unsigned stride,
                                 layout_t layout = Fragment::__layout) {
  __syncwarp();
#pragma unroll
  for (int index = 0; index < Fragment::num_elements; index++)
    matrix.x[index] = from[Fragment::__offset(index, stride, layout)];
  __syncwarp();
}

template <class Fragment>
__device__ void store_matrix_sync(typename Fragment::element_type *to, const Fragment &matrix, unsigned stride,
                                  layout_t layout) {
  __syncwarp();
#pragma unroll
  for (int index = 0; index < Fragment::num_elements; index++)
    to[Fragment::__offset(index, stride, layout)] = matrix.x[index];
  __syncwarp();
}

/// `to = a * b + c`.
template <class D, class A, class B, class C> __device__ void mma_sync(D &to, const A &a, const B &b, const C &c) {
  typedef decltype(+c.x[0]) Sum; // halves add up as floats
  const int depth = A::__columns;
  D result;
#pragma unroll
  for (int index = 0; index < D::num_elements; index++) {
    Sum sum = c.x[index];
    for (int k = 0; k < depth; k++) {
      // Which element holds a row of `a` may differ between the lanes. Which holds one of `b` does not.
      const unsigned inA = D::__row(index) * depth + k, inB = k * B::__columns + D::__column(index);
      Sum fromA = 0;
      const int firstInA = 32 * index / D::__columns * depth / 32, countInA = (depth + D::__columns - 1) / D::__columns;
#pragma unroll
      for (int part = firstInA; part < firstInA + countInA; part++) {
        const Sum candidate = __unpoint::valueOfLane((Sum)a.x[part], inA % 32);
        if (part == inA / 32) fromA = candidate;
      }
      sum += fromA * __unpoint::valueOfLane((Sum)b.x[k * B::__columns / 32], inB % 32);
    }
    result.x[index] = sum;
  }
  to = result;
}

} // namespace wmma
} // namespace nvcuda
#endif
