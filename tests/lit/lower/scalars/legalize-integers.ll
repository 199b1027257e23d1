; RUN: %unpoint pass legalize-scalars,simplify,legalize-scalars,tidy %s | FileCheck %s --implicit-check-not=i64
; RUN: %unpoint pass legalize-scalars %s --features int64 | FileCheck %s --check-prefix=NATIVE

; CHECK-LABEL: @product(
; CHECK-NEXT: mul i32 %a., %b.
; CHECK-NEXT: call i32 @unpoint.umul_high{{.*}}(i32 %a., i32 %b.)
; CHECK-NEXT: insertvalue
; NATIVE-LABEL: @product(
; NATIVE: mul i64
define i64 @product(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %product = mul i64 %x, %y
  ret i64 %product
}

; A counter that a 32-bit number bounds has no high word.
; CHECK-LABEL: @count(
; CHECK: loop:
; CHECK-NEXT: phi i32
; CHECK-NEXT: call void @use
; CHECK-NEXT: add {{.*}}i32
; CHECK-NEXT: icmp
; CHECK-NEXT: br
define void @count(i32 %n) {
entry:
  %empty = icmp eq i32 %n, 0
  %end = zext i32 %n to i64
  br i1 %empty, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %index = trunc i64 %i to i32
  call void @use(i32 %index)
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}
declare void @use(i32)

; CHECK-LABEL: @by_constant(
; CHECK-NOT: @divide
; CHECK: ret
define i64 @by_constant(i64 %a) {
  %quotient = udiv i64 %a, 10
  ret i64 %quotient
}

; Signed and unsigned division share one routine.
; CHECK-LABEL: @by_variable(
; CHECK-COUNT-2: call {{.*}} @divide_u64(
define i64 @by_variable(i64 %a, i64 %b) {
  %quotient = udiv i64 %a, %b
  %remainder = srem i64 %quotient, %b
  ret i64 %remainder
}

; NATIVE-LABEL: @truth(
; NATIVE-NOT: add i1
; NATIVE: add i32
define i1 @truth(i1 %a, i1 %b) {
  %sum = add i1 %a, %b
  ret i1 %sum
}
