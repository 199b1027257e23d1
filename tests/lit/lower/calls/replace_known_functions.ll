; A symbol of <unpoint/gpu.h> becomes an operation, and `abort` a trap.
; RUN: %unpoint pass replace-known-functions %s | FileCheck %s --implicit-check-not='call {{.*}}@abort'

declare i32 @unpoint_local_id(i32)
declare void @abort()

; CHECK: call {{.*}}@unpoint.local_id
; CHECK: call void @unpoint.trap
define void @k(ptr %y) {
  %id = call i32 @unpoint_local_id(i32 0)
  store i32 %id, ptr %y
  call void @abort()
  unreachable
}
