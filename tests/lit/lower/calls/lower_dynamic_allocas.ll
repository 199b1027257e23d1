; An array of unknown length comes from one private array, and a fixed one stays.
; RUN: %unpoint pass lower-dynamic-allocas %s --dynamic-stack 64 | FileCheck %s --implicit-check-not='alloca i32, i32'

; CHECK: @{{.*}} = internal global [64 x i8]
; CHECK-LABEL: define void @k(
; CHECK: %fixed = alloca i32
; CHECK: call void @unpoint.trap
define void @k(i32 %n) {
  %fixed = alloca i32
  %array = alloca i32, i32 %n
  store i32 1, ptr %array
  ret void
}
