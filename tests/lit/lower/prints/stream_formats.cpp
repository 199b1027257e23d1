// A format that another invocation would see on a CPU gets a warning.
// RUN: %unpoint compile %s -o %t.spv --entry k 2>&1 | FileCheck %s
#include <iostream>
#include <unpoint/gpu.h>

void k(int n) {
  // CHECK: stream_formats.cpp:[[@LINE+1]]:{{[0-9]+}}: warning: each invocation has its own std::cout
  if (unpoint_local_id(0) == 0) std::cout << std::hex;
  unpoint_barrier();
  std::cout << n;
}
