; Arithmetic is in single precision, and parameters and results keep their type.
; RUN: %unpoint pass demote-doubles %s --f64 demote | FileCheck %s

; CHECK: define double @k(double %a, double %b)
; CHECK: fmul float
; CHECK: fpext float
define double @k(double %a, double %b) {
  %product = fmul double %a, %b
  ret double %product
}
