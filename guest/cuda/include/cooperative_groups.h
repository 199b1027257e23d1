// Groups of threads within a block. The grid is a group too, but cannot synchronize.
#pragma once

#include <cuda_runtime.h>

#ifdef __CUDACC__
namespace cooperative_groups {

/// A block, or some lanes of a warp.
class thread_group {
public:
  __device__ unsigned size() const { return __mask ? __popc(__mask) : blockDim.x * blockDim.y * blockDim.z; }
  __device__ unsigned num_threads() const { return size(); }
  __device__ unsigned thread_rank() const { return __mask ? __rankOf(__unpoint::lane()) : unpoint_local_index(); }
  __device__ void sync() const { __mask ? __syncwarp(__mask) : __syncthreads(); }

  __device__ explicit thread_group(unsigned mask) : __mask(mask) {}
  __device__ unsigned __rankOf(unsigned lane) const { return __popc(__mask & ((1U << lane) - 1)); }
  template <class T> __device__ T __read(T value, unsigned lane) const {
    unpoint_subgroup_expect(__mask);
    return __unpoint::valueOfLane(value, lane);
  }
  unsigned __mask; ///< 0 for the block
};

class thread_block : public thread_group {
public:
  __device__ thread_block() : thread_group(0) {}
  static __device__ void sync() { __syncthreads(); }
  static __device__ unsigned size() { return thread_block().num_threads(); }
  static __device__ unsigned thread_rank() { return unpoint_local_index(); }
  static __device__ dim3 group_index() { return blockIdx; }
  static __device__ dim3 thread_index() { return threadIdx; }
  static __device__ dim3 group_dim() { return blockDim; }
  static __device__ dim3 dim_threads() { return blockDim; }
};

class grid_group {
public:
  static __device__ unsigned long long num_blocks() { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
  static __device__ unsigned long long block_rank() {
    return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __device__ unsigned long long size() { return num_blocks() * thread_block::size(); }
  static __device__ unsigned long long num_threads() { return size(); }
  static __device__ unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + unpoint_local_index();
  }
  static __device__ dim3 group_dim() { return gridDim; }
  static __device__ dim3 block_index() { return blockIdx; }
  static __device__ bool is_valid() { return false; }
  static __device__ void sync() __UNPOINT_LACKS_IF_REACHED("grid-wide synchronization");
};

/// Any lanes of a warp.
class coalesced_group : public thread_group {
public:
  __device__ explicit coalesced_group(unsigned mask, unsigned rank = 0, unsigned count = 1)
      : thread_group(mask), __rank(rank), __count(count) {}
  __device__ void sync() const { __syncwarp(__mask); }
  __device__ unsigned meta_group_rank() const { return __rank; }
  __device__ unsigned meta_group_size() const { return __count; }

  template <class T> __device__ T shfl(T value, unsigned rank) const { return __read(value, __laneOf(rank % size())); }
  template <class T> __device__ T shfl_up(T value, unsigned by) const {
    return shfl(value, thread_rank() - (by <= thread_rank() ? by : 0));
  }
  template <class T> __device__ T shfl_down(T value, unsigned by) const {
    return shfl(value, thread_rank() + (by < size() - thread_rank() ? by : 0));
  }
  __device__ int any(int condition) const { return __any_sync(__mask, condition); }
  __device__ int all(int condition) const { return __all_sync(__mask, condition); }
  __device__ unsigned ballot(int condition) const { return __byRank(__ballot_sync(__mask, condition)); }
  template <class T> __device__ unsigned match_any(T value) const { return __byRank(__match_any_sync(__mask, value)); }

  __device__ unsigned __laneOf(unsigned rank) const {
    unsigned lane = 0;
#pragma unroll
    for (unsigned step = 16; step; step /= 2) lane += __rankOf(lane + step) <= rank ? step : 0;
    return lane;
  }

private:
  __device__ unsigned __byRank(unsigned lanes) const {
    unsigned ranks = 0;
    for (; lanes; lanes &= lanes - 1) ranks |= 1U << __rankOf(__builtin_ctz(lanes));
    return ranks;
  }

  unsigned __rank, __count;
};

/// A run of lanes.
template <unsigned Size, class Parent = void> class thread_block_tile : public thread_group {
public:
  static_assert(Size <= 32 && (Size & (Size - 1)) == 0, "Unpoint has only tiles of 1, 2, 4, 8, 16 or 32 threads");

  __device__ thread_block_tile(unsigned rankInParent, unsigned sizeOfParent)
      : thread_group(~0U >> (32 - Size) << __first()), __rank(rankInParent / Size),
        __count((sizeOfParent + Size - 1) / Size) {}
  template <class Other>
  __device__ thread_block_tile(const thread_block_tile<Size, Other> &other)
      : thread_group(other), __rank(other.meta_group_rank()), __count(other.meta_group_size()) {}

  static constexpr __host__ __device__ unsigned size() { return Size; }
  static constexpr __host__ __device__ unsigned num_threads() { return Size; }
  static __device__ unsigned thread_rank() { return __unpoint::lane() % Size; }
  __device__ void sync() const { __syncwarp(__mask); }
  __device__ unsigned meta_group_rank() const { return __rank; }
  __device__ unsigned meta_group_size() const { return __count; }

  template <class T> __device__ T shfl(T value, unsigned rank) const { return __read(value, __first() + rank % Size); }
  template <class T> __device__ T shfl_up(T value, unsigned by) const {
    return shfl(value, thread_rank() - (by <= thread_rank() ? by : 0));
  }
  template <class T> __device__ T shfl_down(T value, unsigned by) const {
    return shfl(value, thread_rank() + (by < Size - thread_rank() ? by : 0));
  }
  template <class T> __device__ T shfl_xor(T value, unsigned mask) const { return shfl(value, thread_rank() ^ mask); }
  __device__ int any(int condition) const { return __any_sync(__mask, condition); }
  __device__ int all(int condition) const { return __all_sync(__mask, condition); }
  __device__ unsigned ballot(int condition) const { return __ballot_sync(__mask, condition) >> __first(); }
  template <class T> __device__ unsigned match_any(T value) const {
    return __match_any_sync(__mask, value) >> __first();
  }

private:
  static __device__ unsigned __first() { return __unpoint::lane() & -Size; }

  unsigned __rank, __count;
};

__UNPOINT_DEVICE thread_block this_thread_block() { return {}; }
__UNPOINT_DEVICE grid_group this_grid() { return {}; }
__UNPOINT_DEVICE thread_block_tile<1> this_thread() { return {0, 1}; }
__UNPOINT_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <class Group> __device__ void sync(const Group &group) { group.sync(); }
template <class Group> __device__ auto thread_rank(const Group &group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group> __device__ auto group_size(const Group &group) -> decltype(group.size()) { return group.size(); }

template <unsigned Size, class Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return {parent.thread_rank(), parent.size()};
}

template <class Label> __device__ coalesced_group labeled_partition(const thread_group &parent, Label label) {
  const unsigned lanes = parent.__mask ? parent.__mask : ~0U, own = __match_any_sync(lanes, label);
  const unsigned leader = __builtin_ctz(own), leaders = __ballot_sync(lanes, leader == __unpoint::lane());
  return coalesced_group(own, __popc(leaders & ((1U << leader) - 1)), __popc(leaders));
}

__UNPOINT_DEVICE coalesced_group binary_partition(const thread_group &parent, bool side) {
  return labeled_partition(parent, (int)side);
}

__UNPOINT_DEVICE coalesced_group tiled_partition(const thread_group &parent, unsigned size) {
  if (size > 32 || size & (size - 1)) __assert_fail("a tile has 1, 2, 4, 8, 16 or 32 threads", "", 0, "");
  const unsigned rank = parent.thread_rank() / size;
  return coalesced_group(labeled_partition(parent, rank).__mask, rank, (parent.size() + size - 1) / size);
}

// clang-format off
#define __UNPOINT_COMBINER(name, result) template <class T> struct name { __device__ T operator()(T a, T b) const { return result; } };
__UNPOINT_COMBINER(plus, a + b) __UNPOINT_COMBINER(less, b < a ? b : a) __UNPOINT_COMBINER(greater, a < b ? b : a)
__UNPOINT_COMBINER(bit_and, (a & b)) __UNPOINT_COMBINER(bit_or, a | b) __UNPOINT_COMBINER(bit_xor, a ^ b)
    // clang-format on

    template <class Group, class T, class Combine = plus<T>>
    __device__ T inclusive_scan(const Group &group, T value, Combine combine = {}) {
  for (unsigned by = 1; by < group.size(); by *= 2) {
    const T below = group.shfl_up(value, by);
    if (group.thread_rank() >= by) value = combine(below, value);
  }
  return value;
}

template <class Group, class T, class Combine = plus<T>>
__device__ T exclusive_scan(const Group &group, T value, Combine combine = {}) {
  const T below = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() ? below : T();
}

template <class Group, class T, class Combine> __device__ T reduce(const Group &group, T value, Combine combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

/// The copy is done at once, so waiting only synchronizes.
template <class Group, class T> __device__ void memcpy_async(const Group &group, T *to, const T *from, size_t bytes) {
  for (size_t at = group.thread_rank(); at < bytes / sizeof(T); at += group.size()) to[at] = from[at];
}
template <class Group> __device__ void wait(const Group &group) { group.sync(); }

} // namespace cooperative_groups
#endif
