; The last thread of a grid of 7 by 5 writes what it is told, as scalars and vectors of either width.
; DEFINE: %{run} = %unpoint run %s --workgroup-size 4,2 --threads 7,5 --arg out=zeros:32
; RUN: %{run} | FileCheck %s --check-prefix=WHOLE
; WHOLE: out: uint32[8] = 2, 2, 3, 8, 6, 4, 4, 2{{$}}
; RUN: %{run} --exact-grid | FileCheck %s --check-prefix=EXACT
; EXACT: out: uint32[8] = 2, 2, 3, 7, 5, 3, 4, 2{{$}}

target triple = "air64-apple-macosx14.0.0"

define void @k(<2 x i32> %position, ptr addrspace(1) %out, i16 %local, <3 x i32> %group, <2 x i16> %groups,
               <2 x i32> %grid, i32 %size, i32 %full_size, i16 %index) {
  %is_last = icmp eq <2 x i32> %position, <i32 6, i32 4>
  %chosen = call i1 @air.all.v2i1(<2 x i1> %is_last)
  br i1 %chosen, label %write, label %done
write:
  %a = zext i16 %local to i32
  %b = extractelement <3 x i32> %group, i32 1
  %rows = extractelement <2 x i16> %groups, i32 1
  %c = zext i16 %rows to i32
  %d = extractelement <2 x i32> %grid, i32 0
  %e = extractelement <2 x i32> %grid, i32 1
  %h = zext i16 %index to i32
  %va = insertvalue [8 x i32] poison, i32 %a, 0
  %vb = insertvalue [8 x i32] %va, i32 %b, 1
  %vc = insertvalue [8 x i32] %vb, i32 %c, 2
  %vd = insertvalue [8 x i32] %vc, i32 %d, 3
  %ve = insertvalue [8 x i32] %vd, i32 %e, 4
  %vf = insertvalue [8 x i32] %ve, i32 %size, 5
  %vg = insertvalue [8 x i32] %vf, i32 %full_size, 6
  %vh = insertvalue [8 x i32] %vg, i32 %h, 7
  store [8 x i32] %vh, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

declare i1 @air.all.v2i1(<2 x i1>)

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2, !3, !4, !5, !6, !7, !8, !9}}
!1 = !{i32 0, !"air.thread_position_in_grid"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!3 = !{i32 2, !"air.thread_position_in_threadgroup"}
!4 = !{i32 3, !"air.threadgroup_position_in_grid"}
!5 = !{i32 4, !"air.threadgroups_per_grid"}
!6 = !{i32 5, !"air.threads_per_grid"}
!7 = !{i32 6, !"air.threads_per_threadgroup"}
!8 = !{i32 7, !"air.dispatch_threads_per_threadgroup"}
!9 = !{i32 8, !"air.thread_index_in_threadgroup"}
