// A length is that of the object, whatever it shares its storage with.
// DEFINE: %{run} = %unpoint run %s --threads 1 --workgroup-size 1 --arg out=zeros:12
#include <unpoint/gpu.h>

// RUN: %{run} --entry merged --arg n=0 | FileCheck %s --check-prefix=FIRST
// RUN: %{run} --entry merged --arg n=1 | FileCheck %s --check-prefix=SECOND
// RUN: %{run} --entry merged --arg n=0 -O0 | FileCheck %s --check-prefix=FIRST
// FIRST: = 10, 15, 0
// SECOND: = 1000, 21, 0
static int sum(const int *numbers) {
  int total = 0;
  while (UNPOINT_LENGTH(numbers)) total += *numbers++;
  return total;
}
void merged(int *out, int n) {
  static const int small[] = {1, 2, 3, 4}, large[] = {100, 200, 300, 400};
  int five[] = {1, 2, 3, 4, 5}, six[] = {1, 2, 3, 4, 5, 6};
  out[0] = sum(n ? large : small);
  out[1] = sum(n ? six : five);
}

// RUN: %{run} --entry recursive --arg n=2 | FileCheck %s --check-prefix=COUNTS
// RUN: %{run} --entry recursive --arg n=2 -O0 --check-bounds | FileCheck %s --check-prefix=COUNTS
// COUNTS: = 3, 2, 1
static void descend(int *out, int n) {
  int local[3];
  if (n) descend(out, n - 1), descend(out, n - 1);
  out[n] = UNPOINT_LENGTH(local + n);
}
void recursive(int *out, int n) { descend(out, n); }

// RUN: %{run} --entry variable --arg n=3 | FileCheck %s --check-prefix=COUNTS
// RUN: %{run} --entry variable --arg n=3 -O0 | FileCheck %s --check-prefix=COUNTS
void variable(int *out, int n) {
  for (int i = 0; i < n; i++) {
    short numbers[n - i];
    for (short *at = numbers; UNPOINT_LENGTH(at); at++) out[i]++;
  }
}

// RUN: %exits 1 %{run} --entry elsewhere --arg n=3 | FileCheck %s --check-prefix=REFUSED
// REFUSED: lengths_of_locals.c:[[@LINE+1]]:{{.*}} error: this pointer may be to a variable-length array
__attribute__((noinline)) static int count(const int *numbers) { return UNPOINT_LENGTH(numbers); }
void elsewhere(int *out, int n) {
  int numbers[n];
  *out = count(numbers);
}
