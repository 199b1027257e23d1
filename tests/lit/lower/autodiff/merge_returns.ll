; Two returns become branches to one.
; RUN: %unpoint pass merge-returns %s | FileCheck %s --implicit-check-not='ret void'

; CHECK-COUNT-2: br label
; CHECK: ret void
define void @k(i1 %which) {
  br i1 %which, label %early, label %late
early:
  ret void
late:
  ret void
}
