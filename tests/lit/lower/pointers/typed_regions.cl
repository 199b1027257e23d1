// Each buffer gets the type of its accesses, and nothing of the pointer model shows.
// RUN: %unpoint compile %s --entry floats -o %t.spv --print-after structure 2>&1 | FileCheck %s --check-prefix=FLOATS
// RUN: %unpoint compile %s --entry vectors -o %t.spv --print-after lower-pointers 2>&1 | FileCheck %s --check-prefix=VECTORS
// RUN: %unpoint compile %s --entry mixed -o %t.spv --print-after lower-pointers 2>&1 | FileCheck %s --check-prefix=MIXED
// RUN: %unpoint compile %s --entry bytes -o %t.spv --features all --print-after lower-pointers 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BYTES

// FLOATS-NOT: {{u64|bitcast|shl|shr|mul_high|switch}}
// FLOATS: fadd
// FLOATS-NOT: {{u64|bitcast|shl|shr|mul_high|switch}}
kernel void floats(global float *y, global const float *x, uint n) {
  for (global const float *end = x + n; x != end; x++) y[get_global_id(0)] += *x;
}

// VECTORS-DAG: @four = external global [0 x <4 x float>]
// VECTORS-DAG: @three = external global [0 x <4 x float>]
// VECTORS-DAG: @wide = external global [0 x <2 x i32>]
kernel void vectors(global float4 *four, global const float3 *three, global ulong *wide) {
  four[get_global_id(0)] = (float4)(three[get_global_id(0)], 1);
  wide[get_global_id(0)] += 1;
}

// MIXED-DAG: @pairs = external global [0 x i32]
// MIXED-DAG: @ragged = external global [0 x float]
typedef struct { int count; float sum; } Pair;
kernel void mixed(global Pair *pairs, global float *ragged) {
  size_t i = get_global_id(0);
  pairs[i].sum += pairs[i].count + ((global float4 *)ragged)[i].w + ragged[4 * i + 4];
}

// BYTES: @text = external global [0 x i8]
// BYTES-NOT: atomic
kernel void bytes(global uchar *text) { text[get_global_id(0)] += 1; }
