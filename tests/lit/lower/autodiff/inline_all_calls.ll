; Every call is inlined, even one that the source forbids to be.
; RUN: %unpoint pass inline-all-calls %s | FileCheck %s

define internal float @square(float %x) noinline {
  %product = fmul float %x, %x
  ret float %product
}

define internal float @outer(float %x) {
  %result = call float @square(float %x)
  ret float %result
}

; CHECK-LABEL: define float @k(
; CHECK-NEXT: fmul float %y, %y
define float @k(float %y) {
  %result = call float @outer(float %y)
  ret float %result
}
