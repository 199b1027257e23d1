// Parameters become reads of inputs, and the result a write of an output.
// RUN: %unpoint compile %s -o %t.spv --print-after bind-stage-variables 2>&1 | FileCheck %s
#include <unpoint/gpu.h>

// CHECK: define void @shade{{.*}}()
// CHECK: call float @unpoint.input
// CHECK: call void @unpoint.output
UNPOINT_FRAGMENT float shade(UNPOINT_IN float value) { return 2 * value; }
