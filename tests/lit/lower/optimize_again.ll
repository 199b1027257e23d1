; A call that has only now become direct is inlined too.
; RUN: %unpoint pass optimize-again %s | FileCheck %s --implicit-check-not=@twice

define internal i32 @twice(i32 %x) {
  %local = alloca i32
  store i32 %x, ptr %local
  %loaded = load i32, ptr %local
  %sum = add i32 %loaded, %x
  ret i32 %sum
}

; CHECK-LABEL: define void @k(
; CHECK-NEXT: store i32 42, ptr %y
define void @k(ptr %y) {
  %value = call i32 @twice(i32 21)
  store i32 %value, ptr %y
  ret void
}
