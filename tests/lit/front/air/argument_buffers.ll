; struct Node { device Node *next; const device uint *weights; };
; struct Scene { uint count; device uint *results[2]; struct { device Node *list; } inner; };
; RUN: %unpoint inspect %s | FileCheck %s --check-prefix=LIST
; LIST:      0 scene: buffer, constant Scene & {{\[\[}}buffer(0)]]
; LIST-NEXT: 1 scene.results[0]: buffer, device uint *, from byte 8 of scene
; LIST-NEXT: 2 scene.results[1]: buffer, device uint *, from byte 16 of scene
; LIST-NEXT: 3 scene.inner.list: buffer, device Node *, from byte 24 of scene
; LIST-NEXT: 4 scene.inner.list.weights: buffer, const device uint *, from byte 8 of scene.inner.list
; LIST-NOT:  {{.}}

; They are no parameters of the source, so the reflection lists them among the buffers that the compiler added.
; RUN: %unpoint compile %s -o %t.wgsl --reflect - | FileCheck %s --check-prefix=JSON
; JSON:      "internal": [
; JSON:      "role": "pointee",
; JSON-NEXT: "set": 0,
; JSON-NEXT: "binding": 1,
; JSON:      "name": "scene.results[0]",
; JSON-NEXT: "type": "device uint *",
; JSON-NEXT: "arg": 0,
; JSON-NEXT: "offset": 8,
; JSON-NEXT: "region": 2

; `run` writes the pointers to the buffers that it is given.
; RUN: %numbers %t.numbers I 8
; DEFINE: %{run} = %unpoint run %s --workgroup-size 4 --threads 4 --arg 'scene.results[1]=zeros:16' --arg scene.inner.list=zeros:16 --arg scene.inner.list.weights=%t.numbers
; RUN: %{run} --arg scene=%t.numbers | FileCheck %s
; CHECK: scene.results[1]: uint32[4] = 100, 101, 102, 103{{$}}
; RUN: %exits 2 %{run} --arg scene=zeros:16 | FileCheck %s --check-prefix=SHORT
; SHORT: 'scene' is too short to hold the pointer 'scene.results[1]'

target triple = "air64-apple-macosx14.0.0"

; scene.results[1][i] = scene.inner.list->weights[i] + 100
define void @k(ptr addrspace(2) %scene, i32 %i) {
  %results.at = getelementptr i8, ptr addrspace(2) %scene, i64 16
  %results = load ptr addrspace(1), ptr addrspace(2) %results.at
  %list.at = getelementptr i8, ptr addrspace(2) %scene, i64 24
  %list = load ptr addrspace(1), ptr addrspace(2) %list.at
  %weights.at = getelementptr i8, ptr addrspace(1) %list, i64 8
  %weights = load ptr addrspace(1), ptr addrspace(1) %weights.at
  %weight.at = getelementptr i32, ptr addrspace(1) %weights, i32 %i
  %weight = load i32, ptr addrspace(1) %weight.at
  %result = add i32 %weight, 100
  %result.at = getelementptr i32, ptr addrspace(1) %results, i32 %i
  store i32 %result, ptr addrspace(1) %result.at
  ret void
}

!air.kernel = !{!0}
!0 = !{ptr @k, !{}, !{!1, !2}}
!1 = !{i32 0, !"air.indirect_buffer", !"air.buffer_size", i32 32, !"air.location_index", i32 0, i32 1, !"air.read", !"air.struct_type_info", !3, !"air.arg_type_size", i32 32, !"air.arg_type_name", !"Scene", !"air.arg_name", !"scene"}
!2 = !{i32 1, !"air.thread_position_in_grid"}
!3 = !{i32 0, i32 4, i32 0, !"uint", !"count", !"air.indirect_argument", !{i32 0, !"air.indirect_constant"},
       i32 8, i32 8, i32 2, !"uint", !"results", !"air.indirect_argument", !4,
       !"air.struct_type_info", !5, i32 24, i32 8, i32 0, !"Inner", !"inner", !"air.indirect_argument", i32 3}
!4 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 2, !"air.read_write", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"uint"}
!5 = !{i32 0, i32 8, i32 0, !"Node", !"list", !"air.indirect_argument", !6}
!6 = !{i32 0, !"air.indirect_buffer", !"air.read_write", !"air.address_space", i32 1, !"air.struct_type_info", !7, !"air.arg_type_size", i32 16, !"air.arg_type_name", !"Node"}
!7 = !{i32 0, i32 8, i32 0, !"Node", !"next", !"air.indirect_argument", !6, i32 8, i32 8, i32 0, !"uint", !"weights", !"air.indirect_argument", !8}
!8 = !{i32 1, !"air.buffer", !"air.read", !"air.address_space", i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"uint"}
