; A trap comes before an access that may lie outside its array.
; RUN: %unpoint pass check-bounds %s --check-bounds | FileCheck %s

@table = internal global [4 x i32] zeroinitializer

; CHECK-LABEL: define void @k(
; CHECK: br i1
; CHECK: call void @unpoint.trap
; CHECK: store i32 1
define void @k(i32 %i) {
  %at = getelementptr i32, ptr @table, i32 %i
  store i32 1, ptr %at
  ret void
}
