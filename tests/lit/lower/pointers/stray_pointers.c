// An access or a call that matches nothing the pointer may reach traps.
// DEFINE: %{run} = %unpoint run %s --threads 1 --arg out=zeros:8
#include <stdint.h>

// RUN: %{run} --entry forged_read --arg address=4294967300 | FileCheck %s --check-prefix=FINE
// RUN: %exits 1 %{run} --entry forged_read --arg address=4 | FileCheck %s --check-prefix=READ
// RUN: %exits 1 %{run} --entry forged_read --arg address=4 -O0 | FileCheck %s --check-prefix=READ
// FINE: = 7, 0
// READ: stray_pointers.c:[[@LINE+1]]:{{.*}} trapped: read through a pointer that is not to memory
void forged_read(int *out, uint64_t address) { *out = *(int *)address + 7; }

// RUN: %exits 1 %{run} --entry fixed_address | FileCheck %s --check-prefix=FIXED
// FIXED: stray_pointers.c:[[@LINE+1]]:{{.*}} trapped: write through a pointer that is not to writable memory
void fixed_address(int *out) { *(volatile int *)0x1000 = *out; }

// RUN: %{run} --entry null_in_table --arg which=0 | FileCheck %s --check-prefix=FINE
// RUN: %exits 1 %{run} --entry null_in_table --arg which=2 | FileCheck %s --check-prefix=NULL
void null_in_table(int *out, int which) {
  int local = 0, *table[] = {out, &local, 0};
  // NULL: stray_pointers.c:[[@LINE+1]]:{{.*}} trapped: write through a pointer that is not to writable memory
  *table[which] = 7;
  out[1] = local;
}

typedef int (*Function)(int);
static int seven(int x) { return 7; }
static int twice(int x) { return 2 * x; }
static int sum(int x, int y) { return x + y; }

// RUN: %{run} --entry call --arg which=0 | FileCheck %s --check-prefix=FINE
// RUN: %exits 1 %{run} --entry call --arg which=2 | FileCheck %s --check-prefix=CALL
// RUN: %exits 1 %{run} --entry call --arg which=3 | FileCheck %s --check-prefix=CALL
void call(int *out, int which) {
  static const Function table[] = {seven, twice, 0, (Function)sum};
  // CALL: stray_pointers.c:[[@LINE+1]]:{{.*}} trapped: call through a pointer that is not to a function of this type
  *out = table[which](50);
}

// Pointers that are only moved need no test, even beside numbers that come from the host.
// RUN: %unpoint compile %s --entry tracked -o %t.spv --reflect - | FileCheck %s --check-prefix=TRACKED
// RUN: %unpoint compile %s --entry tracked -O0 -o %t.spv --reflect - | FileCheck %s --check-prefix=TRACKED
// TRACKED: "name": "in"
// TRACKED: "access": "read",
// TRACKED: "traps": []
struct Node { struct Node *next; Function function; long value; };
void tracked(int *out, const int *in) {
  struct Node nodes[9];
  for (int i = 0; i < 9; i++) nodes[i] = (struct Node){nodes + in[i], in[i] & 1 ? seven : twice, in[i + 9]};
  for (struct Node *node = nodes; node->value > 0; node = node->next) node->value = node->function(node->value);
  *out = nodes[*in].value;
}
