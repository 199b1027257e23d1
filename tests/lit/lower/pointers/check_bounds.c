// DEFINE: %{run} = %unpoint run %s --check-bounds --threads 1 --arg buffer=zeros:10
// RUN: %{run} --arg which=0 --arg index=4
// RUN: %{run} --arg which=1 --arg index=3
// RUN: %{run} --arg which=3 --arg index=5
// RUN: not %{run} --arg which=0 --arg index=5 2>&1 | FileCheck %s --check-prefix=OUTSIDE
// RUN: not %{run} --arg which=0 --arg index=-1 2>&1 | FileCheck %s --check-prefix=OUTSIDE
// RUN: not %{run} --arg which=0 --arg index=2147483647 -O0 2>&1 | FileCheck %s --check-prefix=OUTSIDE
// RUN: not %{run} --arg which=1 --arg index=4 2>&1 | FileCheck %s --check-prefix=OUTSIDE
// RUN: not %{run} --arg which=2 --arg index=1 2>&1 | FileCheck %s --check-prefix=NULL
// RUN: not %{run} --arg which=3 --arg index=6 2>&1 | FileCheck %s --check-prefix=COPY
// RUN: not %{run} --arg which=4 --arg index=0 2>&1 | FileCheck %s --check-prefix=CONSTANT
#include <unpoint/gpu.h>

UNPOINT_KERNEL void k(short *buffer, int which, int index) {
  short first[4] = {0}, second[4] = {0};
  short *choices[] = {buffer, first, 0};
  // OUTSIDE: check_bounds.c:[[@LINE+2]]:{{.*}} write of 2 bytes is out of bounds
  // NULL: check_bounds.c:[[@LINE+1]]:{{.*}} write through a null pointer
  if (which < 3) choices[which][index] = 1;
  // COPY: check_bounds.c:[[@LINE+1]]:{{.*}} read of 6 bytes is out of bounds
  if (which == 3) __builtin_memcpy(second, "text", index);
  // CONSTANT: check_bounds.c:[[@LINE+1]]:{{.*}} read of 2 bytes is out of bounds
  if (which == 4) first[0] = *(second + 4);
  buffer[0] = first[3] + second[1];
}
