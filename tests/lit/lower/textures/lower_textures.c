// A read names its texture, and the call of the library is gone.
// RUN: %unpoint compile %s -o %t.spv --print-after lower-textures 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='call {{.*}}@unpoint_read_float'
#include <unpoint/gpu.h>
#include <unpoint/texture.h>

// CHECK: call {{.*}}@unpoint.texture_read
UNPOINT_KERNEL void k(float *y, UNPOINT_TEXTURE(2d, float, sampled) picture) { *y = UNPOINT_READ_2D(picture, 1, 2)[0]; }
