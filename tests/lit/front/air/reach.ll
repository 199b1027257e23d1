; A `constant T &` of 16 bytes is a value only if every read is seen to stay within it.
; RUN: %unpoint inspect %s --entry reach | FileCheck %s
; CHECK: twice: buffer
; CHECK: copied: buffer
; CHECK: walked: buffer
; CHECK: stepped: buffer
; CHECK: stored: buffer
; CHECK: returned: buffer
; CHECK: member: value
; CHECK: decayed: value
; CHECK: whole: value

target triple = "air64-apple-macosx14.0.0"

%Shape = type { i32, [3 x i32] }

define i32 @read(ptr addrspace(2) %from) {
  %value = load i32, ptr addrspace(2) %from
  ret i32 %value
}

define i32 @element(ptr addrspace(2) %array, i32 %i) {
  %at = getelementptr i32, ptr addrspace(2) %array, i32 %i
  %value = load i32, ptr addrspace(2) %at
  ret i32 %value
}

define ptr addrspace(2) @same(ptr addrspace(2) %pointer) { ret ptr addrspace(2) %pointer }

define void @reach(ptr addrspace(2) %twice, ptr addrspace(2) %copied, ptr addrspace(2) %walked,
                   ptr addrspace(2) %stepped, ptr addrspace(2) %stored, ptr addrspace(2) %returned,
                   ptr addrspace(2) %member, ptr addrspace(2) %decayed, ptr addrspace(2) %whole, i32 %i) {
start:
  %local = alloca [16 x i8]
  call i32 @read(ptr addrspace(2) %twice)
  %near = getelementptr i32, ptr addrspace(2) %twice, i32 1
  %far = getelementptr i32, ptr addrspace(2) %near, i32 3
  call i32 @read(ptr addrspace(2) %far)

  %half = getelementptr i8, ptr addrspace(2) %copied, i32 8
  call void @llvm.memcpy.p0.p2.i32(ptr %local, ptr addrspace(2) %half, i32 12, i1 false)
  call void @llvm.memcpy.p0.p2.i32(ptr %local, ptr addrspace(2) %whole, i32 16, i1 false)

  call i32 @element(ptr addrspace(2) %walked, i32 %i)
  store ptr addrspace(2) %stored, ptr %local
  call ptr addrspace(2) @same(ptr addrspace(2) %returned)

  %chosen = getelementptr %Shape, ptr addrspace(2) %member, i32 0, i32 1, i32 %i
  call i32 @read(ptr addrspace(2) %chosen)
  %array = getelementptr %Shape, ptr addrspace(2) %decayed, i32 0, i32 1, i32 0
  call i32 @element(ptr addrspace(2) %array, i32 %i)
  br label %loop
loop:
  %at = phi ptr addrspace(2) [ %stepped, %start ], [ %next, %loop ]
  %more = load i1, ptr addrspace(2) %at
  %next = getelementptr i32, ptr addrspace(2) %at, i32 1
  br i1 %more, label %loop, label %end
end:
  ret void
}

!air.kernel = !{!9}
!0 = !{i32 0, !"air.buffer", !"air.buffer_size", i32 16, !"air.location_index", i32 0, i32 1, !"air.arg_name", !"twice"}
!1 = !{i32 1, !"air.buffer", !"air.buffer_size", i32 16, !"air.location_index", i32 1, i32 1, !"air.arg_name", !"copied"}
!2 = !{i32 2, !"air.buffer", !"air.buffer_size", i32 16, !"air.location_index", i32 2, i32 1, !"air.arg_name", !"walked"}
!3 = !{i32 3, !"air.buffer", !"air.buffer_size", i32 16, !"air.location_index", i32 3, i32 1, !"air.arg_name", !"stepped"}
!4 = !{i32 4, !"air.buffer", !"air.buffer_size", i32 16, !"air.location_index", i32 4, i32 1, !"air.arg_name", !"stored"}
!5 = !{i32 5, !"air.buffer", !"air.buffer_size", i32 16, !"air.location_index", i32 5, i32 1, !"air.arg_name", !"returned"}
!6 = !{i32 6, !"air.buffer", !"air.buffer_size", i32 16, !"air.location_index", i32 6, i32 1, !"air.arg_name", !"member"}
!7 = !{i32 7, !"air.buffer", !"air.buffer_size", i32 16, !"air.location_index", i32 7, i32 1, !"air.arg_name", !"decayed"}
!8 = !{i32 8, !"air.buffer", !"air.buffer_size", i32 16, !"air.location_index", i32 8, i32 1, !"air.arg_name", !"whole"}
!9 = !{ptr @reach, !{}, !{!0, !1, !2, !3, !4, !5, !6, !7, !8, !{i32 9, !"air.thread_position_in_grid"}}}
