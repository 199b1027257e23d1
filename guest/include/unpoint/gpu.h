// What a C or C++ kernel sees of the GPU. Any other compiler accepts this header too, so a host program can share the
// kernel's source; to call the kernel there, it defines the functions below.
#ifndef UNPOINT_GPU_H
#define UNPOINT_GPU_H

#include "stage.h"
#include "subgroup.h"

#include <stdint.h>

#ifdef __UNPOINT__
/// Marks an external function that returns nothing as an entry point.
#define UNPOINT_KERNEL __attribute__((annotate("unpoint.kernel"), used))
/// Fixes an entry point's workgroup size: one to three constant expressions.
#define UNPOINT_WORKGROUP_SIZE(...) __attribute__((annotate("unpoint.workgroup_size", __VA_ARGS__)))
/// Gives an entry point subgroups of this many lanes on any device: a power of two up to 32.
#define UNPOINT_SUBGROUP_SIZE(lanes) __attribute__((annotate("unpoint.subgroup_size", lanes)))
/// Declares a variable that the invocations of a workgroup share. Without an initializer, it starts undefined.
#define UNPOINT_WORKGROUP static __attribute__((section(".workgroup")))
/// Marks a static or global variable as one that all invocations of a dispatch share. `thread_local` is the opposite.
#define UNPOINT_DISPATCH __attribute__((section(".dispatch")))
#else
#define UNPOINT_KERNEL
#define UNPOINT_WORKGROUP_SIZE(...)
#define UNPOINT_SUBGROUP_SIZE(lanes)
#define UNPOINT_WORKGROUP static
#define UNPOINT_DISPATCH
#endif

/// How many whole elements lie between `pointer` and the end of the buffer or variable that it points into.
#define UNPOINT_LENGTH(pointer) unpoint_length((pointer), sizeof *(pointer))

#ifdef __cplusplus
extern "C" {
#endif

// `dim` is 0, 1 or 2. Beyond that, an id is 0 and a count or size is 1.
uint32_t unpoint_global_id(uint32_t dim);       ///< of this invocation, in the whole dispatch
uint32_t unpoint_local_id(uint32_t dim);        ///< of this invocation, in its workgroup
uint32_t unpoint_group_id(uint32_t dim);        ///< of this workgroup
uint32_t unpoint_group_count(uint32_t dim);     ///< workgroups in the dispatch
uint32_t unpoint_group_size(uint32_t dim);      ///< invocations in this workgroup: fewer at the edge of an exact grid
uint32_t unpoint_full_group_size(uint32_t dim); ///< invocations in a whole workgroup
uint32_t unpoint_global_offset(uint32_t dim);   ///< the first global id

#ifdef __UNPOINT__
uint32_t unpoint_global_size(uint32_t dim); ///< invocations in the dispatch
uint32_t unpoint_local_index(void);         ///< the local id as one number, with the first dimension running fastest
#else
static inline uint32_t unpoint_global_size(uint32_t dim) { return unpoint_group_count(dim) * unpoint_group_size(dim); }
static inline uint32_t unpoint_local_index(void) {
  return (unpoint_local_id(2) * unpoint_group_size(1) + unpoint_local_id(1)) * unpoint_group_size(0) +
         unpoint_local_id(0);
}
#endif

/// Waits for the whole workgroup, whose writes to workgroup memory and buffers are then visible.
void unpoint_barrier(void);

uint32_t unpoint_length(const void *pointer, uint32_t element_size);

#ifdef __cplusplus
}
#endif

#endif
