; A static with an atomic access is kept from becoming a local.
; RUN: %unpoint pass hold-statics %s | FileCheck %s

; CHECK: @llvm.used = {{.*}} @counter
@counter = internal global i32 0

define void @k() {
  %ticket = atomicrmw add ptr @counter, i32 1 seq_cst
  ret void
}
