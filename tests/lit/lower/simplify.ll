; Offset arithmetic folds, and with it a branch.
; RUN: %unpoint pass simplify %s | FileCheck %s --implicit-check-not='br i1'

; CHECK-LABEL: define {{.*}}i32 @k(
; CHECK: ret i32 %i
define i32 @k(i32 %i) {
  %bytes = shl nuw i32 %i, 2
  %odd = trunc i32 %bytes to i1
  br i1 %odd, label %misaligned, label %aligned
misaligned:
  ret i32 0
aligned:
  %index = lshr i32 %bytes, 2
  ret i32 %index
}
