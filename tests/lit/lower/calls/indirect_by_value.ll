; Without `byval` on the call, the optimizer may take it for a tail call that cannot read the caller's local.
; RUN: %unpoint pass resolve-indirect-calls %s | FileCheck %s
; CHECK: call void @take(ptr byval([4 x i32]) %local)
@pointer = internal global ptr @take

define internal void @take(ptr byval([4 x i32]) %copy) { ret void }

define void @k() {
  %local = alloca [4 x i32]
  %callee = load ptr, ptr @pointer
  call void %callee(ptr byval([4 x i32]) %local)
  ret void
}
