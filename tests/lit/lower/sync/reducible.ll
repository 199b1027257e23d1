; A loop with two entries is refused by the structurer until it has been untangled, which copies no barrier.
; RUN: %unpoint pass make-reducible,structure %s | FileCheck %s
; RUN: %exits 70 %unpoint pass structure %s 2>&1 | FileCheck %s --check-prefix=TANGLED
; TANGLED: the control flow is irreducible

; CHECK: loop
; CHECK: barrier
; CHECK-NOT: barrier
define void @k() convergent {
  %id = call i32 @unpoint.group_id.i32.i32(i32 0)
  %isFirst = icmp eq i32 %id, 0
  br i1 %isFirst, label %one, label %other
one:
  %a = phi i32 [ 0, %0 ], [ %next, %other ]
  call void @unpoint.barrier()
  br label %other
other:
  %b = phi i32 [ %id, %0 ], [ %a, %one ]
  %next = add i32 %b, 1
  %goesOn = icmp ult i32 %next, 9
  br i1 %goesOn, label %one, label %done
done:
  ret void
}

declare i32 @unpoint.group_id.i32.i32(i32)
declare void @unpoint.barrier() convergent
