// Natural control flow needs no flags.
// RUN: %unpoint compile %s --entry k -o %t.spv --print-after structure 2>&1 | FileCheck %s --implicit-check-not=taken
// CHECK: loop
// CHECK: break
// CHECK: if
// CHECK: else
// CHECK: switch
// CHECK: loop
void k(int *out, const int *in, int n) {
  int i = 0;
  for (; i < n; i++) {
    if (in[i] < 0) {
      out[0] = i;
      break;
    }
    if (in[i] & 1) out[1] += in[i];
    else out[2] = out[3];
  }
  switch (in[i]) {
  case 1: out[4] = 1; break;
  case 7: out[5] = out[6]; break;
  case 9: out[7] += 2; break;
  }
  do out[i] = out[i + 9];
  while (in[i++]);
}
