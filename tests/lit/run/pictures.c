// RUN: %unpoint run %s --entry packed --threads 2,2 --workgroup-size 1 --arg image=zeros:16 --save image=%t.png
// RUN: %png %t.png | FileCheck %s --check-prefix=PACKED
// PACKED:      2x2x4
// PACKED-NEXT: 0 0 9 255 1 0 9 255
// PACKED-NEXT: 0 1 9 255 1 1 9 255

// RUN: %unpoint run %s --entry gray --threads 3,2 --workgroup-size 1 --arg image=zeros:24 --save image=%t.png --save image=%t.npy
// RUN: %png %t.png | FileCheck %s --check-prefix=GRAY
// RUN: %npy show %t.npy | grep -Fx '<f4 (2, 3) -0.5 0.0 0.5 1.0 1.5 2.0'
// GRAY:      3x2x1
// GRAY-NEXT: 0 0 128
// GRAY-NEXT: 255 255 255

// RUN: %exits 1 %unpoint run %s --entry gray --threads 3 --workgroup-size 1 --arg image=zeros:24 --save image=%t.png \
// RUN:   | FileCheck %s --check-prefix=FLAT
// FLAT: error: cannot save 'image' as {{.*}}: a picture needs --threads WIDTH,HEIGHT
#include <unpoint/gpu.h>

void packed(uint32_t *image) {
  uint32_t x = unpoint_global_id(0), y = unpoint_global_id(1);
  image[2 * y + x] = 0xff090000 | y << 8 | x;
}

void gray(float *image) {
  uint32_t i = 3 * unpoint_global_id(1) + unpoint_global_id(0);
  image[i] = 0.5f * i - 0.5f;
}
