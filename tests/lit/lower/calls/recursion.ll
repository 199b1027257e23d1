; RUN: %unpoint pass remove-recursion %s --max-recursion 5 | FileCheck %s

; Only what is needed after a call gets a stack.
; CHECK-NOT: @less
; CHECK: @n{{[0-9]*}}_stack = internal global [5 x [4 x i8]] undef
; CHECK-NOT: @less
; CHECK-LABEL: define internal i32 @factorial(
; CHECK-NEXT: call { i32 } @factorial.loop(i32 0, i32 %n)
; CHECK-LABEL: define internal { i32 } @factorial.loop(
; CHECK: switch i32
; CHECK: icmp uge i32 {{.*}}, 5
; CHECK: "message"="recursion is more than 5 calls deep
define internal i32 @factorial(i32 %n) {
  %isZero = icmp eq i32 %n, 0
  br i1 %isZero, label %base, label %step
base:
  ret i32 1
step:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = mul i32 %rest, %n
  ret i32 %product
}

define i32 @k(i32 %n) {
  %result = call i32 @factorial(i32 %n)
  ret i32 %result
}
