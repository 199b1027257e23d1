; Three lanes copy a tile of 4 by 2 from one of 3 by 3, whose rows are 10 elements apart, and then copy it out as a line.
; The tile starts one element left of the source, and two rows down.
; RUN: %numbers %t.in H 32
; DEFINE: %{run} = %unpoint run %s --workgroup-size 32 --threads 32 --arg in=%t.in --arg out=zeros:16
; RUN: %{run} --arg clamp=0 | FileCheck %s --check-prefix=ZERO
; ZERO: out: uint16[8] = 0, 20, 21, 22, 0, 0, 0, 0{{$}}
; RUN: %{run} --arg clamp=1 -O0 | FileCheck %s --check-prefix=EDGE
; EDGE: out: uint16[8] = 20, 20, 21, 22, 20, 20, 21, 22{{$}}

target triple = "air64-apple-macosx14.0.0"

@tile = internal addrspace(3) global [8 x i16] undef

define void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(2) %clamp, i32 %lane) {
  %event = alloca ptr
  %shifted = sub i32 %lane, 5
  %takes_part = icmp ult i32 %shifted, 3
  br i1 %takes_part, label %copy, label %done
copy:
  %mode = load i32, ptr addrspace(2) %clamp
  %first = call ptr @air.simdgroup_async_copy_2d.p3i8.p1i8(i64 2, i64 2,
      ptr addrspace(3) @tile, i64 4, i64 1, <2 x i64> <i64 4, i64 2>,
      ptr addrspace(1) %in, i64 10, i64 1, <2 x i64> <i64 3, i64 3>, <2 x i64> <i64 -1, i64 2>, i32 %mode)
  store ptr %first, ptr %event
  call void @air.wait_simdgroup_events(i32 1, ptr %event)
  call ptr @air.simdgroup_async_copy_1d.p1i8.p3i8(i64 2, i64 2, ptr addrspace(1) %out, ptr addrspace(3) @tile, i64 8)
  br label %done
done:
  ret void
}

declare ptr @air.simdgroup_async_copy_2d.p3i8.p1i8(i64, i64, ptr addrspace(3), i64, i64, <2 x i64>, ptr addrspace(1), i64, i64, <2 x i64>, <2 x i64>, i32)
declare ptr @air.simdgroup_async_copy_1d.p1i8.p3i8(i64, i64, ptr addrspace(1), ptr addrspace(3), i64)
declare void @air.wait_simdgroup_events(i32, ptr)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3, !4}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.arg_type_size", i32 2, !"air.arg_type_name", !"ushort", !"air.arg_name", !"out"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.arg_name", !"in"}
!3 = !{i32 2, !"air.buffer", !"air.buffer_size", i32 4, !"air.location_index", i32 2, i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"clamp"}
!4 = !{i32 3, !"air.thread_position_in_grid"}
