// In a persistent specialization, only a kernel whose pointers may pass between launches asks the host for numbers.
// DEFINE: %{reflect} = %unpoint compile %s --persistent --verify-each -o %t.spv --reflect - --entry
#include <stdint.h>

// RUN: %{reflect} stores | FileCheck %s --check-prefix=ASKS
// RUN: %{reflect} follows | FileCheck %s --check-prefix=ASKS
// RUN: %{reflect} disguises | FileCheck %s --check-prefix=ASKS
// RUN: %{reflect} rounds | FileCheck %s --check-prefix=ASKS
// RUN: %{reflect} orders | FileCheck %s --check-prefix=ASKS
// RUN: %{reflect} subtracts_null -O0 | FileCheck %s --check-prefix=ASKS
// RUN: %{reflect} subtracts_from_null | FileCheck %s --check-prefix=ASKS
// RUN: %{reflect} orders_chosen | FileCheck %s --check-prefix=ASKS
// ASKS: "role": "regions"
void stores(int **out, int *in) { *out = in + 1; }
void follows(int *out, int **in) { *out = **in; }
void disguises(uint64_t *out, int *in) { *out = ~(uint64_t)in; }
void rounds(int *out, int *in) { *out = *(int *)(((uintptr_t)(in + *out) + 1023) & -1024); }
void subtracts_from_null(uint64_t *out, int *in) { *out = (uintptr_t)(*in ? in + 2 : 0) - (uintptr_t)in; }
void orders_chosen(int *out, int *in, int i, int j) { *out = (i ? out : in) < (j ? out : in); }
void orders(int *out, int *in) { *out = out < in; }
void subtracts_null(uint64_t *out, int *in) { *out = (uintptr_t)(in + 2) - (uintptr_t)(*in ? in : 0); }

// RUN: %unpoint compile %s --persistent -o %t.spv --entry stores --print-after number-lasting-regions 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NUMBERED
// NUMBERED: @in = {{.*}} !unpoint.high_word
// RUN: %unpoint compile %s --persistent -o %t.spv --entry stores --print-after load-region-numbers 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LOADED --implicit-check-not=unpoint.region_number
// LOADED: call i32 @unpoint.load{{.*}}(ptr @regions, i32 1)

// RUN: %{reflect} copies | FileCheck %s --check-prefix=PLAIN
// RUN: %{reflect} measures | FileCheck %s --check-prefix=PLAIN
// RUN: %{reflect} chooses --check-bounds --traps=ignore | FileCheck %s --check-prefix=PLAIN
// PLAIN: "internal": []
void copies(int **out, int **in) { *out = *in; }

void chooses(int *out, int *in) { *out = (*out ? in : out)[*in]; }

__attribute__((noinline)) static long length(const char *text) {
  const char *end = text;
  while (*end) ++end;
  return end - text;
}
void measures(int *out, const char *text) { *out = length(text + *out); }
