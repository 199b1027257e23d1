// Only the user's names are left, and each value takes that of the variable that it is assigned to.
// RUN: %unpoint inspect %s --entry k --print-after front 2>&1 | FileCheck %s --implicit-check-not='%%{{add|mul|arrayidx}}'
// CHECK: %scaled. = fmul float
// CHECK: %{{[0-9]+}} = fadd float
void k(float *data, float factor) {
  float scaled = data[1] * factor;
  data[0] = scaled + 1;
}
