; Nothing can see the order of sums whose results are unused.
; RUN: %unpoint pass relax-atomics %s | FileCheck %s --implicit-check-not=fence

@y = external global [0 x i8], section ".buffer"

; CHECK: atomicrmw add ptr @y, i32 1 monotonic
define void @k() {
  %unused = atomicrmw add ptr @y, i32 1 seq_cst
  fence seq_cst
  ret void
}
