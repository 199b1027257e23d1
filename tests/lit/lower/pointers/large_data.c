// The small table stays in the shader. The large one and the initializer share one buffer, and zeros need none.
// RUN: %unpoint compile %s --entry k -o %t.spv --reflect %t.json --print-after move-large-data 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=REFLECTION < %t.json
// CHECK-DAG: @small = {{.*}} constant [16 x i32]
// CHECK-DAG: @counts = {{.*}} global [300 x i32] undef
// CHECK-DAG: @cleared = {{.*}} global [400 x i32] undef
// CHECK-DAG: @constants = external global [0 x i32]
// REFLECTION: "role": "constants"
// REFLECTION: "size": 3200
// REFLECTION-NOT: "role"
static const int small[16] = {1, 2, 3}, large[500] = {4, 5, 6};
static int counts[300] = {7}, cleared[400];

void k(int *out) { out[0] = small[out[0]] + large[out[1]] + counts[out[2]]++ + cleared[out[3]]++ + counts[9] + cleared[9]; }
