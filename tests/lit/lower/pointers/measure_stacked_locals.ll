; The length of a variable-length array comes from its `alloca`. That of a fixed one waits.
; RUN: %unpoint pass measure-stacked-locals %s | FileCheck %s --implicit-check-not='@unpoint_length(ptr %array'

declare i32 @unpoint_length(ptr, i32)

; CHECK-LABEL: define i32 @k(
; CHECK: call i32 @unpoint_length(ptr %fixed
define i32 @k(i32 %n) {
  %fixed = alloca [4 x i32]
  %array = alloca i32, i32 %n
  %unknown = call i32 @unpoint_length(ptr %array, i32 4)
  %known = call i32 @unpoint_length(ptr %fixed, i32 4)
  %sum = add i32 %unknown, %known
  ret i32 %sum
}
