// What host.c and a kernel that was compiled for it know of each other.
#pragma once

#include <stdint.h>

enum { GLOBAL_ID, LOCAL_ID, GROUP_ID, GROUP_COUNT, SIMD_SIZE, SIMD_LANE, SIMD_ID, SIMD_COUNT, INPUTS };

/// The kernel's side defines this one.
void unpoint_host_invoke(void *const *buffers, uint32_t inputs[INPUTS][3]);

void unpoint_host_barrier(void);
uint32_t unpoint_host_local_index(void);
uint32_t unpoint_host_buffer_bytes(uint32_t slot); ///< in bytes
