; Threads exchange numbers through an argument, and count themselves in variables that have initializers.
; RUN: %unpoint run %s --workgroup-size 4 --threads 8 --arg out=zeros:32 --local scratch=16 2>&1 | FileCheck %s --implicit-check-not=warning
; RUN: %unpoint run %s --workgroup-size 4 --threads 8 --arg out=zeros:32 -O0 2>&1 | FileCheck %s --check-prefixes=CHECK,GUESS
; GUESS: warning: threadgroup argument 'scratch' is given 8192 bytes; set its size with --local
; CHECK: out: uint32[8] = 413, 422, 431, 440, 417, 426, 435, 444{{$}}

; RUN: %unpoint compile %s -o %t.wgsl --reflect - | FileCheck %s --check-prefix=JSON --implicit-check-not=required_limits
; JSON:      "name": "scratch",
; JSON-NEXT: "kind": "workgroup",
; JSON-NEXT: "type": "threadgroup uint *",
; JSON-NEXT: "slot": 0,
; JSON-NEXT: "size": 8192

target triple = "air64-apple-macosx14.0.0"

@count = internal addrspace(3) global i32 0
@tens = internal addrspace(3) global [5 x i8] c"\0A\14\1E\28\32"

define void @k(ptr addrspace(1) %out, ptr addrspace(3) %scratch, i32 %local, i32 %global) {
  %own = getelementptr i32, ptr addrspace(3) %scratch, i32 %local
  store i32 %global, ptr addrspace(3) %own
  call i32 @air.atomic.local.add.u.i32(ptr addrspace(3) @count, i32 100, i32 0, i32 1, i1 true)
  call void @air.wg.barrier(i32 2, i32 1)
  %mirror = sub i32 3, %local
  %other = getelementptr i32, ptr addrspace(3) %scratch, i32 %mirror
  %a = load i32, ptr addrspace(3) %other
  %b = load i32, ptr addrspace(3) @count
  %ten.at = getelementptr i8, ptr addrspace(3) @tens, i32 %local
  %ten = load i8, ptr addrspace(3) %ten.at
  %c = zext i8 %ten to i32
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %out.at = getelementptr i32, ptr addrspace(1) %out, i32 %global
  store i32 %abc, ptr addrspace(1) %out.at
  ret void
}

declare i32 @air.atomic.local.add.u.i32(ptr addrspace(3), i32, i32, i32, i1)
declare void @air.wg.barrier(i32, i32)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3, !4}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"scratch"}
!3 = !{i32 2, !"air.thread_position_in_threadgroup"}
!4 = !{i32 3, !"air.thread_position_in_grid"}
