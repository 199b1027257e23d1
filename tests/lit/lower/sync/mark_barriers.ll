; RUN: %unpoint pass mark-barriers %s | FileCheck %s

; CHECK: Function Attrs: convergent
; CHECK-NEXT: define internal void @waits(ptr %shared)
define internal void @waits(ptr noalias %shared) nosync {
  call void @unpoint.barrier()
  ret void
}

; CHECK-NOT: convergent
; CHECK: define internal void @alone(ptr noalias %own)
define internal void @alone(ptr noalias %own) convergent {
  ret void
}

; CHECK: Function Attrs: convergent
; CHECK-NEXT: define void @k(ptr %shared)
define void @k(ptr noalias %shared) {
  call void @waits(ptr %shared)
  call void @alone(ptr %shared)
  ret void
}

declare void @unpoint.barrier()
