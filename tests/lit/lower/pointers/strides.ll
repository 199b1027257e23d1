; The known low bits of an index become an index of their own.
; RUN: %unpoint pass expose-strides %s | FileCheck %s

; CHECK: %unknown = getelementptr i32, ptr %p, i32 %i
; CHECK: %wide = getelementptr <4 x i32>, ptr %p, i32 %fourth
; CHECK: [[ROW:%.*]] = ashr i32 %next, 2
; CHECK: %known = getelementptr inbounds [4 x i32], ptr %p, i32 [[ROW]], i32 1
define void @k(ptr %p, i32 %i) {
  %fourth = shl i32 %i, 2
  %next = or i32 %fourth, 1
  %unknown = getelementptr i32, ptr %p, i32 %i
  %wide = getelementptr <4 x i32>, ptr %p, i32 %fourth
  %known = getelementptr inbounds i32, ptr %p, i32 %next
  ret void
}
