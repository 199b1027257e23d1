// RUN: %unpoint compile %s --entry k -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: %unpoint compile %s --entry k -o %t.spv --features f64 2>&1 | FileCheck %s --check-prefix=QUIET --allow-empty
// RUN: %unpoint compile %s --entry k -o %t.spv --f64=demote 2>&1 | FileCheck %s --check-prefix=QUIET --allow-empty
// RUN: spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=DEMOTED
// RUN: not %unpoint compile %s --entry k -o %t.spv --f64=half 2>&1 | FileCheck %s --check-prefix=USAGE
// QUIET-NOT: warning
// DEMOTED: OpFMul %float
// USAGE: exact or demote

void k(double *data, int count) {
  double sum = 0;
  // CHECK: doubles.c:[[@LINE+1]]:{{.*}} warning: arithmetic on 'double' is done in software
  for (int i = 0; i < count; i++) sum += data[i] * 0.3;
  data[0] = __builtin_sqrt(sum) + __builtin_exp(sum);
}
