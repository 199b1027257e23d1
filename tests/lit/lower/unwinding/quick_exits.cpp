// Only exit() destroys an invocation's thread_local variables.
// DEFINE: %{run} = %unpoint run %s --entry k --threads 3 --workgroup-size 3 --arg out=zeros:12
// RUN: %{run} | FileCheck %s
// RUN: %{run} -O0 | FileCheck %s
// CHECK: out: int32[3] = 7, 0, 7
#include <cstdlib>
#include <unpoint/gpu.h>

struct Guard {
  int *place = nullptr;
  ~Guard() { *place = 7; }
};
thread_local Guard guard;

void k(int *out) {
  const unsigned id = unpoint_global_id(0);
  guard.place = out + id;
  if (id == 0) std::exit(0);
  if (id == 1) std::_Exit(0);
}
