// OpenCL's `global` variables are shared, in a buffer that starts with their initializers. The launch gives its dimensions.
// RUN: %unpoint compile %s -cl-std=CL2.0 --entry sum -o %t.spv --reflect - | tr -d ' \n' | FileCheck %s --check-prefix=JSON
// JSON: "internal":[{"role":"statics","set":0,"binding":1,"size":260,"access":"read_write","init":"e8030000"}]
// RUN: %unpoint run %s -cl-std=CL2.0 --entry sum --threads 64 --arg out=zeros:8 | FileCheck %s --check-prefix=SUM
// SUM: = 1064, 63
global int cells[64];
global atomic_int counter = ATOMIC_VAR_INIT(1000);

kernel void sum(global int *out) {
  atomic_fetch_add(&counter, 1);
  cells[get_local_id(0)] = get_local_id(0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) out[0] = atomic_load(&counter), out[1] = cells[63];
}

// RUN: %unpoint run %s -cl-std=CL2.0 --entry rank --threads 64 --arg out=zeros:4 | FileCheck %s --check-prefix=RANK -DN=1
// RUN: %unpoint run %s -cl-std=CL2.0 --entry rank --threads 64,1 --arg out=zeros:4 | FileCheck %s --check-prefix=RANK -DN=2
// RUN: %unpoint run %s -cl-std=CL2.0 --entry rank --threads 64,2,1 --arg out=zeros:4 | FileCheck %s --check-prefix=RANK -DN=3
// RANK: out: {{.*}} = [[N]]
// RUN: %unpoint compile %s -cl-std=CL2.0 --entry rank -o %t.spv --reflect - | tr -d ' \n' | FileCheck %s --check-prefix=KEY
// KEY: "dimensions_offset":0,"implicit":[]
kernel void rank(global int *out) {
  if (get_global_linear_id() == 0) *out = get_work_dim();
}
