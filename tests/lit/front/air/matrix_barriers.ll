; The lanes synchronize around a matrix load or store wherever another lane's access could overtake it.
; DEFINE: %{run} = %unpoint run %s --threads 32 --workgroup-size 32 --arg out=zeros:256 --arg in=%t.bin
; RUN: python3 -c "import struct, sys; sys.stdout.buffer.write(struct.pack('<64f', *range(64)))" > %t.bin
; RUN: python3 -c "import struct, sys; sys.stdout.buffer.write(struct.pack('<64f', *[n // 8 + (n & 7) * 8 for n in range(64)]))" > %t.transposed
; RUN: %{run} --entry overwrite_tile --save out=%t.out && cmp %t.out %t.transposed
; RUN: %{run} --entry overwrite_buffer --save out=%t.out && cmp %t.out %t.transposed
; RUN: %{run} --entry in_place --save in=%t.out && cmp %t.out %t.transposed
; RUN: %{run} --entry only_written --save out=%t.out && cmp %t.out %t.transposed
; RUN: %{run} --entry apart --save out=%t.out && cmp %t.out %t.transposed

; An input and an output that are apart need no barrier.
; RUN: %unpoint compile %s --entry apart --workgroup-size 32 -o %t.spv && spirv-dis %t.spv | FileCheck %s
; CHECK-NOT: OpControlBarrier
; RUN: %unpoint compile %s --entry apart --workgroup-size 32 --alias out=in -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=JOINED
; JOINED: OpControlBarrier
target triple = "air64-apple-macosx14.0.0"

@tile = internal addrspace(3) global [64 x float] undef

define void @overwrite_tile(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %lane) {
  %source = getelementptr <2 x float>, ptr addrspace(1) %in, i32 %lane
  %pair = load <2 x float>, ptr addrspace(1) %source
  %own = getelementptr <2 x float>, ptr addrspace(3) @tile, i32 %lane
  store <2 x float> %pair, ptr addrspace(3) %own
  %matrix = call <64 x float> @air.simdgroup_matrix_8x8_load.v64f32.p3f32(ptr addrspace(3) @tile, i64 8, <2 x i64> zeroinitializer, i1 true)
  br label %clear
clear:
  store <2 x float> zeroinitializer, ptr addrspace(3) %own
  call void @air.simdgroup_matrix_8x8_store.v64f32.p1f32(<64 x float> %matrix, ptr addrspace(1) %out, i64 8, <2 x i64> zeroinitializer, i1 false)
  ret void
}

define internal <64 x float> @transposed(ptr addrspace(1) %from) {
  %matrix = call <64 x float> @air.simdgroup_matrix_8x8_load.v64f32.p1f32(ptr addrspace(1) %from, i64 8, <2 x i64> zeroinitializer, i1 true)
  ret <64 x float> %matrix
}

define void @overwrite_buffer(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %lane) {
  %matrix = call <64 x float> @transposed(ptr addrspace(1) %in)
  %own = getelementptr <2 x float>, ptr addrspace(1) %in, i32 %lane
  store <2 x float> zeroinitializer, ptr addrspace(1) %own
  call void @air.simdgroup_matrix_8x8_store.v64f32.p1f32(<64 x float> %matrix, ptr addrspace(1) %out, i64 8, <2 x i64> zeroinitializer, i1 false)
  ret void
}

define void @in_place(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %lane) {
  %matrix = call <64 x float> @air.simdgroup_matrix_8x8_load.v64f32.p1f32(ptr addrspace(1) %in, i64 8, <2 x i64> zeroinitializer, i1 true)
  call void @air.simdgroup_matrix_8x8_store.v64f32.p1f32(<64 x float> %matrix, ptr addrspace(1) %in, i64 8, <2 x i64> zeroinitializer, i1 false)
  ret void
}

define void @only_written(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %lane) {
  %matrix = call <64 x float> @air.simdgroup_matrix_8x8_load.v64f32.p1f32(ptr addrspace(1) %in, i64 8, <2 x i64> zeroinitializer, i1 true)
  %mirrored = xor i32 %lane, 31
  %other = getelementptr <2 x float>, ptr addrspace(1) %out, i32 %mirrored
  store <2 x float> zeroinitializer, ptr addrspace(1) %other
  br label %store
store:
  call void @air.simdgroup_matrix_8x8_store.v64f32.p1f32(<64 x float> %matrix, ptr addrspace(1) %out, i64 8, <2 x i64> zeroinitializer, i1 false)
  ret void
}

define void @apart(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %lane) {
  %matrix = call <64 x float> @air.simdgroup_matrix_8x8_load.v64f32.p1f32(ptr addrspace(1) %in, i64 8, <2 x i64> zeroinitializer, i1 true)
  call void @air.simdgroup_matrix_8x8_store.v64f32.p1f32(<64 x float> %matrix, ptr addrspace(1) %out, i64 8, <2 x i64> zeroinitializer, i1 false)
  ret void
}

declare <64 x float> @air.simdgroup_matrix_8x8_load.v64f32.p1f32(ptr addrspace(1), i64, <2 x i64>, i1)
declare <64 x float> @air.simdgroup_matrix_8x8_load.v64f32.p3f32(ptr addrspace(3), i64, <2 x i64>, i1)
declare void @air.simdgroup_matrix_8x8_store.v64f32.p1f32(<64 x float>, ptr addrspace(1), i64, <2 x i64>, i1)

!air.kernel = !{!0, !1, !2, !3, !8}
!0 = !{ptr @overwrite_tile, !{}, !4}
!1 = !{ptr @overwrite_buffer, !{}, !4}
!2 = !{ptr @in_place, !{}, !4}
!3 = !{ptr @apart, !{}, !4}
!4 = !{!5, !6, !7}
!5 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.arg_name", !"out"}
!6 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.arg_name", !"in"}
!7 = !{i32 2, !"air.thread_index_in_simdgroup"}
!8 = !{ptr @only_written, !{}, !4}
