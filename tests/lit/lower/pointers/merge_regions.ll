; RUN: %unpoint pass merge-regions %s | FileCheck %s

@ping = external global [64 x i32], section ".workgroup"
@pong = external global [64 x i32], section ".workgroup"
@alone = external global [64 x i32], section ".workgroup"

; CHECK: @alone =
; CHECK: @shared_memory = external global {{.*}} section ".workgroup"
; CHECK: %x = alloca i32
; CHECK: %y = alloca i32
; CHECK: select i1 %which, ptr @shared_memory, ptr getelementptr inbounds ({{.*}}@shared_memory, i64 256)
define void @k(i1 %which) {
  %x = alloca i32
  %y = alloca i32
  %large = select i1 %which, ptr @ping, ptr @pong
  %small = select i1 %which, ptr %x, ptr %y
  store i32 1, ptr %large
  store i32 2, ptr %small
  store i32 3, ptr @alone
  ret void
}
