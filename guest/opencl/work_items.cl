// OpenCL's work-item and synchronization functions.
#define BUILT_IN __attribute__((overloadable, always_inline))

uint unpoint_global_id(uint dim);
uint unpoint_local_id(uint dim);
uint unpoint_group_id(uint dim);
uint unpoint_group_count(uint dim);
uint unpoint_group_size(uint dim);
uint unpoint_full_group_size(uint dim);
uint unpoint_global_size(uint dim);
uint unpoint_global_offset(uint dim);
uint unpoint_global_dimensions(void);
uint unpoint_local_index(void);
void unpoint_barrier(void);

BUILT_IN size_t get_global_id(uint dim) { return unpoint_global_id(dim); }
BUILT_IN size_t get_local_id(uint dim) { return unpoint_local_id(dim); }
BUILT_IN size_t get_group_id(uint dim) { return unpoint_group_id(dim); }
BUILT_IN size_t get_num_groups(uint dim) { return unpoint_group_count(dim); }
BUILT_IN size_t get_local_size(uint dim) { return unpoint_group_size(dim); }
BUILT_IN size_t get_enqueued_local_size(uint dim) { return unpoint_full_group_size(dim); }
BUILT_IN size_t get_global_size(uint dim) { return unpoint_global_size(dim); }
BUILT_IN size_t get_global_offset(uint dim) { return unpoint_global_offset(dim); }
BUILT_IN uint get_work_dim(void) { return unpoint_global_dimensions(); }

static BUILT_IN size_t from_offset(uint dim) { return unpoint_global_id(dim) - unpoint_global_offset(dim); }

BUILT_IN size_t get_global_linear_id(void) {
  return (from_offset(2) * get_global_size(1) + from_offset(1)) * get_global_size(0) + from_offset(0);
}

BUILT_IN size_t get_local_linear_id(void) { return unpoint_local_index(); }

BUILT_IN void barrier(cl_mem_fence_flags) { unpoint_barrier(); }
BUILT_IN void work_group_barrier(cl_mem_fence_flags) { unpoint_barrier(); }
BUILT_IN void work_group_barrier(cl_mem_fence_flags, memory_scope) { unpoint_barrier(); }

BUILT_IN void mem_fence(cl_mem_fence_flags) { __atomic_thread_fence(__ATOMIC_ACQ_REL); }
BUILT_IN void read_mem_fence(cl_mem_fence_flags) { __atomic_thread_fence(__ATOMIC_ACQUIRE); }
BUILT_IN void write_mem_fence(cl_mem_fence_flags) { __atomic_thread_fence(__ATOMIC_RELEASE); }
