// RUN: %unpoint compile %s --entry small -o %t.spv --print-after tidy 2>&1 | FileCheck %s --check-prefix=SMALL
// RUN: %unpoint compile %s --entry large -o %t.spv --print-after tidy 2>&1 | FileCheck %s --check-prefix=LARGE
// RUN: %unpoint compile %s --entry folded -o %t.spv --print-after tidy 2>&1 | FileCheck %s --check-prefix=FOLDED
// RUN: %unpoint compile %s --entry pixel -o %t.spv --print-after tidy 2>&1 | FileCheck %s --check-prefix=PIXEL
#include <unpoint/gpu.h>

// A short array under a run-time index becomes selects.
// SMALL-NOT: alloca
// SMALL: select
void small(float *out, const float *in, uint32_t axis) {
  float vector[3] = {in[0], in[1], in[2]};
  vector[axis] *= 2;
  *out = vector[0] + vector[1] + vector[2];
}

// LARGE: alloca [32 x float]
void large(float *out, const float *in, uint32_t at) {
  float window[32];
  for (int i = 0; i < 32; i++) window[i] = in[i] * in[i];
  *out = window[at];
}

// A load from constant data folds, through pointers and casts.
// FOLDED-NOT: unpoint.load
// FOLDED: @unpoint.store{{.*}}@out, i32 0, i32 25699)
static const char *const names[] = {"abcde", "fgh"};
static const struct { const char *const *name; } row = {names};
void folded(uint32_t *out) { *out = *(const uint16_t *)(*row.name + 2); }

// Four byte stores that cover a word are one plain store.
// PIXEL-NOT: atomic
// PIXEL: call void @unpoint.store
// PIXEL-NOT: atomic
struct Pixel { uint8_t red, green, blue, alpha; };
void pixel(struct Pixel *image) {
  uint32_t i = unpoint_global_id(0);
  image[i].red = i;
  image[i].green = i >> 3;
  image[i].blue = i * 5;
  image[i].alpha = 255;
}
