; RUN: %unpoint pass normalize %s | FileCheck %s

; CHECK: @cells = internal global [4 x i32] zeroinitializer, section ".invocation"
@cells = internal thread_local global [4 x i32] zeroinitializer

declare extern_weak void @optional()
declare i32 @personality(...)

; CHECK-LABEL: define i32 @k(i32 %x, ptr %label) {
; CHECK: call void @optional()
; CHECK: icmp eq ptr null, null
; CHECK: switch i64
; CHECK-NEXT: i64 1, label %done
; CHECK-NOT: landingpad
; CHECK: ret i32 %x
define fastcc i32 @k(i32 %x, ptr %label) personality ptr @personality {
  invoke void @optional() to label %next unwind label %cleanup
next:
  %isMissing = icmp eq ptr @optional, null
  %hidden = call i32 asm "", "=r,0"(i32 %x)
  store ptr blockaddress(@k, %done), ptr @cells
  indirectbr ptr %label, [label %done]
cleanup:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
done:
  ret i32 %hidden
}

; CHECK-LABEL: define ptr @aligned(
; CHECK: [[ADDRESS:%.*]] = ptrtoint ptr %p to i64
; CHECK-NEXT: [[LOW:%.*]] = and i64 [[ADDRESS]], 7
; CHECK-NEXT: [[BACK:%.*]] = sub i64 0, [[LOW]]
; CHECK-NEXT: getelementptr i8, ptr %p, i64 [[BACK]]
define ptr @aligned(ptr %p) {
  %down = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %down
}
