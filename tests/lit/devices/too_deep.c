// What lavapipe would compute wrongly is not run there. Compiled for any driver, it gets a warning.
// REQUIRES: lavapipe
// RUN: %lavapipe %exits 1 %unpoint run %s -O0 --threads 1 --arg y=zeros:8 | FileCheck %s -DKIND=error
// RUN: %unpoint compile %s -O0 -o %t.spv 2>&1 | FileCheck %s -DKIND=warning
#include <unpoint/gpu.h>

#define LOOP for (int i = 0; i < y[1]; i++)
#define TIMES_9(X) X X X X X X X X X

// CHECK: too_deep.c:[[@LINE+1]]:{{.*}} [[KIND]]: 'k' nests its loops and calls too deeply for lavapipe
UNPOINT_KERNEL void k(int *y) { TIMES_9(TIMES_9(LOOP)) y[0]++; }
