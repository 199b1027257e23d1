; A mark gives way to its argument.
; RUN: %unpoint pass drop-derivative-marks %s | FileCheck %s

; CHECK: ret float %x
declare float @unpoint_stop_gradient(float)

define float @k(float %x) {
  %fixed = call float @unpoint_stop_gradient(float %x)
  ret float %fixed
}
