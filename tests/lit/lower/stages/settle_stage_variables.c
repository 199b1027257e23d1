// A varying that nothing reads is dropped, and the next takes its number.
// RUN: %unpoint compile %s -o %t.spv --print-after settle-stage-variables 2>&1 | FileCheck %s
#include <unpoint/gpu.h>

// CHECK: call float @unpoint.input{{.*}}(i32 0
UNPOINT_FRAGMENT float shade(UNPOINT_IN float unread, UNPOINT_IN float value) { return value; }
