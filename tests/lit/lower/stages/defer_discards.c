// A discard that a derivative follows moves behind it.
// RUN: %unpoint compile %s -o %t.spv --print-after defer-discards 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='call void @unpoint.discard'
#include <unpoint/gpu.h>

// CHECK: call {{.*}}@unpoint.{{dfdx|derivative}}
// CHECK: call void @unpoint.discard
UNPOINT_FRAGMENT float shade(UNPOINT_IN float value) {
  if (value >= 0) value *= 3;
  else unpoint_discard();
  return unpoint_dfdx(value);
}
