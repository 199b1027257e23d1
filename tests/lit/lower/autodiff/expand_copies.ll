; A length that is a multiple of four leaves no odd bytes, and those of any other length are marked.
; RUN: %unpoint pass expand-copies %s | FileCheck %s --implicit-check-not='call void @llvm.memcpy'

; CHECK-LABEL: define internal void @floats(
; CHECK-NOT: load i8
define internal void @floats(ptr %y, ptr %x, i32 %n) {
  %bytes = shl i32 %n, 2
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %y, ptr align 4 %x, i32 %bytes, i1 false)
  ret void
}

; CHECK-LABEL: define void @k(
; CHECK: load i8, {{.*}} !unpoint.remainder
define void @k(ptr %y, ptr %x, i32 %n) {
  call void @floats(ptr %y, ptr %x, i32 %n)
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %y, ptr align 4 %x, i32 %n, i1 false)
  ret void
}
