; 128 threads update each number. The last is raised by a loop of compare-and-exchange.
; RUN: %unpoint run %s --threads 128 --arg out=zeros:24 --arg total=zeros:4 | FileCheck %s
; CHECK: out: int32[6] = 8128, -8128, 127, -127, -1, 384{{$}}
; CHECK: total: float32[1] = 32{{$}}
; RUN: %unpoint compile %s -o %t.wgsl

target triple = "air64-apple-macosx14.0.0"

define void @k(ptr addrspace(1) %out, ptr addrspace(1) %total, i32 %i) {
start:
  %expected = alloca i32
  %negative = sub i32 0, %i
  %at0 = getelementptr i32, ptr addrspace(1) %out, i32 0
  call i32 @air.atomic.global.add.u.i32(ptr addrspace(1) %at0, i32 %i, i32 0, i32 2, i1 true)
  %at1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  call i32 @air.atomic.global.sub.s.i32(ptr addrspace(1) %at1, i32 %i, i32 0, i32 2, i1 true)
  %at2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  call i32 @air.atomic.global.or.u.i32(ptr addrspace(1) %at2, i32 %i, i32 0, i32 2, i1 true)
  %at3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  call i32 @air.atomic.global.min.s.i32(ptr addrspace(1) %at3, i32 %negative, i32 0, i32 2, i1 true)
  %at4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  call i32 @air.atomic.global.max.u.i32(ptr addrspace(1) %at4, i32 %negative, i32 0, i32 2, i1 true)
  call float @air.atomic.global.add.f32(ptr addrspace(1) %total, float 0.25, i32 0, i32 2, i1 true)
  %last = getelementptr i32, ptr addrspace(1) %out, i32 5
  %first = call i32 @air.atomic.global.load.i32(ptr addrspace(1) %last, i32 0, i32 2, i1 true)
  store i32 %first, ptr %expected
  br label %attempt
attempt:
  %old = load i32, ptr %expected
  %new = add i32 %old, 3
  %found = call i32 @air.atomic.global.cmpxchg.weak.i32(ptr addrspace(1) %last, ptr %expected, i32 %new, i32 0, i32 0, i32 2, i1 true)
  %swapped = icmp eq i32 %found, %old
  br i1 %swapped, label %done, label %attempt
done:
  ret void
}

declare i32 @air.atomic.global.add.u.i32(ptr addrspace(1), i32, i32, i32, i1)
declare i32 @air.atomic.global.sub.s.i32(ptr addrspace(1), i32, i32, i32, i1)
declare i32 @air.atomic.global.or.u.i32(ptr addrspace(1), i32, i32, i32, i1)
declare i32 @air.atomic.global.min.s.i32(ptr addrspace(1), i32, i32, i32, i1)
declare i32 @air.atomic.global.max.u.i32(ptr addrspace(1), i32, i32, i32, i1)
declare float @air.atomic.global.add.f32(ptr addrspace(1), float, i32, i32, i1)
declare i32 @air.atomic.global.load.i32(ptr addrspace(1), i32, i32, i1)
declare i32 @air.atomic.global.cmpxchg.weak.i32(ptr addrspace(1), ptr, i32, i32, i32, i32, i1)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"int", !"air.arg_name", !"out"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"total"}
!3 = !{i32 2, !"air.thread_position_in_grid"}
