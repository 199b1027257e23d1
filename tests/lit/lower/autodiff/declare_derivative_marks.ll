; With a derivative to take, a mark stays and counts as arithmetic.
; RUN: %unpoint pass declare-derivative-marks %s --differentiate forward --of 0 --wrt 0 | FileCheck %s

; CHECK: Function Attrs: {{.*}}memory(none)
; CHECK-NEXT: declare float @unpoint_stop_gradient
; CHECK: call float @unpoint_stop_gradient
declare float @unpoint_stop_gradient(float)

define float @k(float %x) {
  %fixed = call float @unpoint_stop_gradient(float %x)
  ret float %fixed
}
