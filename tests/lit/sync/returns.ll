; A function keeps its returns while at most 16 edges lead to them.
; RUN: %unpoint pass merge-many-returns %s | FileCheck %s

; CHECK-LABEL: @sixteen
; CHECK: ret i32 1
; CHECK: ret i32 2
define i32 @sixteen(i32 %x) {
  switch i32 %x, label %late [
    i32 1, label %early  i32 2, label %early  i32 3, label %early  i32 4, label %early
    i32 5, label %early  i32 6, label %early  i32 7, label %early  i32 8, label %early
    i32 9, label %early  i32 10, label %early  i32 11, label %early  i32 12, label %early
    i32 13, label %early  i32 14, label %early  i32 15, label %early
  ]
early:
  ret i32 1
late:
  ret i32 2
}

; CHECK-LABEL: @seventeen
; CHECK-NOT: ret i32
; CHECK: [[RESULT:%.*]] = phi i32 [ 1, %early ], [ 2, %late ]
; CHECK-NEXT: ret i32 [[RESULT]]
define internal i32 @seventeen(i32 %x) {
  switch i32 %x, label %late [
    i32 1, label %early  i32 2, label %early  i32 3, label %early  i32 4, label %early
    i32 5, label %early  i32 6, label %early  i32 7, label %early  i32 8, label %early
    i32 9, label %early  i32 10, label %early  i32 11, label %early  i32 12, label %early
    i32 13, label %early  i32 14, label %early  i32 15, label %early  i32 16, label %early
  ]
early:
  ret i32 1
late:
  ret i32 2
}
