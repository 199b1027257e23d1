; A step that is not `inbounds` may go 4 GiB, and must not wrap round to where it started.
; RUN: %unpoint run %s --entry k --threads 1 --arg p=zeros:4 --arg x=268435456 | FileCheck %s
; RUN: %unpoint run %s --entry k --threads 1 --arg p=zeros:4 --arg x=268435456 -O0 | FileCheck %s
; CHECK: 111
define void @k(ptr %p, i32 %x) {
  %wide = zext i32 %x to i64
  %far = getelementptr [16 x i8], ptr %p, i64 %wide
  %near = getelementptr i8, ptr %p, i64 16
  %beyond = icmp ugt ptr %far, %near
  %result = select i1 %beyond, i32 111, i32 222
  store i32 %result, ptr %p
  ret void
}
