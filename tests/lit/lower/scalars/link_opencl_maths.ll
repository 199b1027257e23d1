; RUN: %unpoint pass link-opencl-maths %s | FileCheck %s

declare float @sinf(float)
declare float @"unpoint.maths.sinpi.float (float)"(float)

; CHECK-LABEL: define float @k(
; CHECK:       call float @sinf(
; CHECK:       call float @_Z5sinpif(
define float @k(float %x) {
  %a = call float @sinf(float %x)
  %b = call afn float @"unpoint.maths.sinpi.float (float)"(float %a)
  ret float %b
}
