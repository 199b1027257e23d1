// RUN: %unpoint compile %s --entry small --push-constants -o %t.spv --reflect %t.json && FileCheck %s --check-prefix=PUSH < %t.json
// RUN: spirv-val --target-env vulkan1.1 %t.spv
// RUN: %unpoint compile %s --entry large --push-constants -o %t.spv --reflect %t.json && FileCheck %s --check-prefix=BLOCK < %t.json
// RUN: %unpoint compile %s --entry small --push-constants -o %t.wgsl --reflect %t.json && FileCheck %s --check-prefix=BLOCK < %t.json
// RUN: %unpoint compile %s --entry small -o %t.spv --reflect %t.json && FileCheck %s --check-prefix=BLOCK < %t.json
// RUN: %unpoint run %s --entry small --push-constants --threads 1 --arg out=zeros:4 --arg a=6 --arg b=7 | FileCheck %s
// PUSH: "kind": "push_constant"
// BLOCK: "kind": "uniform"
// CHECK: 42
struct Table {
  int words[33];
};

void small(int *out, int a, int b) { *out = a * b; }
void large(int *out, struct Table table) { *out = table.words[32]; }
