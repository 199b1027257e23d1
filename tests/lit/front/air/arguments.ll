; Which parameters become buffers, and which values.
; RUN: %unpoint inspect %s --entry kinds | FileCheck %s --check-prefix=LIST
; LIST:      kinds: workgroup size 32,1,1, at most 32 threads
; LIST-NEXT:   0 out: buffer, device float * {{\[\[}}buffer(7)]]
; LIST-NEXT:   1 scale: value of 4 bytes, constant float & {{\[\[}}buffer(0)]]
; LIST-NEXT:   2 shape: value of 48 bytes, constant Shape & {{\[\[}}buffer(1)]]
; LIST-NEXT:   3 table: buffer, constant float * {{\[\[}}buffer(2)]]
; LIST-NEXT:   4 start: buffer, constant float & {{\[\[}}buffer(3)]]
; LIST-NEXT:   5 large: buffer, constant Large & {{\[\[}}buffer(4)]]

; RUN: %numbers %t.floats f 64
; RUN: %unpoint run %s --entry kinds --workgroup-size 2 --threads 2 --arg out=zeros:8 --arg scale=0.5 \
; RUN:   --arg shape=-3,10,20,30,1000,2000 --arg table=%t.floats --arg start=%t.floats --arg large=zeros:8192 | FileCheck %s
; CHECK: out: float32[2] = 1030, 2031.5

; RUN: %unpoint compile %s --entry kinds --buffer scale -o %t.spv --reflect - | FileCheck %s --check-prefix=KEPT
; KEPT:      "max_invocations": 32
; KEPT:      "name": "scale",
; KEPT-NEXT: "kind": "buffer",
; KEPT-NEXT: "type": "constant float &",
; KEPT-NEXT: "slot": 0,
; KEPT-NEXT: "set": 0,
; KEPT-NEXT: "binding": 1,

; RUN: %exits 1 %unpoint compile %s --entry kinds --workgroup-size 8,8 -o %t.spv | FileCheck %s --check-prefix=LIMIT
; LIMIT: 'kinds' cannot be an entry point: it allows at most 32 threads in a threadgroup

; Arguments are distinct and present unless the options say otherwise, whatever their attributes promise.
; RUN: %unpoint run %s --entry identity --threads 1 --arg out=zeros:4 --arg in=zeros:4 --arg mask=5 | FileCheck %s -DN=4 --check-prefix=SAME
; RUN: %unpoint run %s --entry identity --threads 1 --arg out=zeros:4 --alias in=out --arg mask=5 | FileCheck %s -DN=12 --check-prefix=SAME
; RUN: %unpoint run %s --entry identity --threads 1 --arg out=zeros:4 --arg in=zeros:4 --null mask | FileCheck %s -DN=6 --check-prefix=SAME
; RUN: %unpoint run %s --entry identity --threads 1 --arg out=zeros:4 --arg in=zeros:4 --alias mask=in | FileCheck %s -DN=5 --check-prefix=SAME
; SAME: out: uint32[1] = [[N]]{{$}}

target triple = "air64-apple-macosx14.0.0"

; out[i] = shape.size.z + shape.strides[i] + scale * table[i] + (&start)[i]
define void @kinds(ptr addrspace(1) %out, i32 %i, ptr addrspace(2) %scale, ptr addrspace(2) %shape,
                   ptr addrspace(2) %table, ptr addrspace(2) %start, ptr addrspace(2) %large) {
  %z.at = getelementptr i8, ptr addrspace(2) %shape, i64 24
  %z = load float, ptr addrspace(2) %z.at
  %stride.at = getelementptr { [32 x i8], [2 x i64] }, ptr addrspace(2) %shape, i64 0, i32 1, i32 %i
  %stride = load i64, ptr addrspace(2) %stride.at
  %stride.f = call float @air.convert.f.f32.s.i64(i64 %stride)
  %factor = load float, ptr addrspace(2) %scale
  %entry.at = getelementptr float, ptr addrspace(2) %table, i32 %i
  %entry = load float, ptr addrspace(2) %entry.at
  %beyond.at = getelementptr float, ptr addrspace(2) %start, i32 %i
  %beyond = load float, ptr addrspace(2) %beyond.at
  %product = fmul float %factor, %entry
  %a = fadd float %z, %stride.f
  %b = fadd float %a, %product
  %c = fadd float %b, %beyond
  %out.at = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %c, ptr addrspace(1) %out.at
  ret void
}

; *out = 8; *out = 4 | *in | (mask == null) << 1 | (mask == in)
define void @identity(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in,
                      ptr addrspace(2) noalias nonnull dereferenceable(4) %mask) {
  store i32 8, ptr addrspace(1) %out, !alias.scope !30
  %seen = load i32, ptr addrspace(1) %in, !noalias !30
  %null = icmp eq ptr addrspace(2) %mask, null
  %cast = addrspacecast ptr addrspace(2) %mask to ptr addrspace(1)
  %same = icmp eq ptr addrspace(1) %cast, %in
  %a = select i1 %null, i32 6, i32 4
  %b = zext i1 %same to i32
  %c = or i32 %a, %b
  %d = or i32 %c, %seen
  store i32 %d, ptr addrspace(1) %out, !alias.scope !30
  ret void
}

declare float @air.convert.f.f32.s.i64(i64)

!air.kernel = !{!0, !20}
!0 = !{ptr @kinds, !{}, !{!1, !2, !3, !4, !5, !6, !7}, !{!"air.max_work_group_size", i32 32}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 7, i32 1, !"air.read_write", !"air.arg_type_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"out"}
!2 = !{i32 1, !"air.thread_position_in_grid"}
!3 = !{i32 2, !"air.buffer", !"air.buffer_size", i32 4, !"air.location_index", i32 0, i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"scale"}
!4 = !{i32 3, !"air.buffer", !"air.buffer_size", i32 48, !"air.location_index", i32 1, i32 1, !"air.struct_type_info", !8, !"air.arg_type_size", i32 48, !"air.arg_type_align_size", i32 16, !"air.arg_type_name", !"Shape", !"air.arg_name", !"shape"}
!5 = !{i32 4, !"air.buffer", !"air.location_index", i32 2, i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"table"}
!6 = !{i32 5, !"air.buffer", !"air.buffer_size", i32 4, !"air.location_index", i32 3, i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"float", !"air.arg_name", !"start"}
!7 = !{i32 6, !"air.buffer", !"air.buffer_size", i32 8192, !"air.location_index", i32 4, i32 1, !"air.arg_type_name", !"Large", !"air.arg_name", !"large"}
!8 = !{i32 0, i32 2, i32 0, !"short", !"rank", !"air.struct_type_info", !9, i32 16, i32 16, i32 0, !"Box", !"box", i32 32, i32 8, i32 2, !"long", !"strides"}
!9 = !{i32 0, i32 16, i32 0, !"float3", !"size"}

!20 = !{ptr @identity, !{}, !{!21, !22, !23}}
!21 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!22 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.arg_name", !"in"}
!23 = !{i32 2, !"air.buffer", !"air.buffer_size", i32 4, !"air.location_index", i32 2, i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"mask"}
!30 = !{!31}
!31 = distinct !{!31, !32}
!32 = distinct !{!32}
