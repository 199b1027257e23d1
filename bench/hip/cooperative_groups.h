// The samples that are measured use groups only to synchronize a block.
#pragma once

namespace cooperative_groups {

struct thread_block {};
__device__ inline thread_block this_thread_block() { return {}; }
__device__ inline void sync(thread_block) { __syncthreads(); }

} // namespace cooperative_groups
