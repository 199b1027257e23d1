; A short loop over the floats of a buffer becomes a straight line.
; RUN: %unpoint pass unroll-short-loops %s | FileCheck %s --implicit-check-not='br i1'

@y = external global [0 x i8], section ".buffer"

; CHECK-COUNT-3: load float
define float @k() {
start:
  br label %loop
loop:
  %i = phi i32 [0, %start], [%next, %loop]
  %sum = phi float [0.0, %start], [%more, %loop]
  %at = getelementptr float, ptr @y, i32 %i
  %term = load float, ptr %at
  %more = fadd float %sum, %term
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 3
  br i1 %done, label %end, label %loop
end:
  ret float %more
}
