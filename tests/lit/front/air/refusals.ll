; What cannot be compiled is refused by name, and does not keep the rest of the module from compiling.
; RUN: rm -rf %t && %exits 1 %unpoint compile %s -o %t | FileCheck %s
; CHECK:      Compiled 1 of 11 functions
; CHECK-NEXT: Refused:
; CHECK-DAG:  2 x '*' cannot be an entry point: ray tracing is not supported
; CHECK-DAG:  1 x '*' cannot be an entry point: the type texture2d_ms<float, read> is not supported
; CHECK-DAG:  1 x '*' cannot be an entry point: tile functions are not supported
; CHECK-DAG:  1 x '*' cannot be an entry point: mesh functions are not supported
; CHECK-DAG:  1 x '*' cannot be an entry point: its metadata does not describe every output
; CHECK-DAG:  1 x '*' cannot be an entry point: its metadata does not describe every parameter
; CHECK-DAG:  1 x the intrinsic 'air.unheard_of.i32' is not supported
; CHECK-DAG:  1 x the intrinsic 'air.sin.f32' is not supported
; CHECK-DAG:  1 x this is no texture parameter of the kernel
; RUN: spirv-val %t/harmless.spv

; RUN: %exits 1 %unpoint compile %s --entry unknown -o %t.spv | FileCheck %s --check-prefix=LINE

; RUN: %unpoint inspect %s | FileCheck %s --check-prefix=LIST
; LIST: 0 image: texture, texture2d_ms<float, read> {{\[\[}}texture(3)]]
; LIST: tiled: tile function
; LIST: corner: vertex function

target triple = "air64-apple-macosx14.0.0"

@never = internal addrspace(2) constant i1 false

define void @textured(ptr addrspace(1) %image) { ret void }
define void @traced(ptr addrspace(1) %image, ptr addrspace(1) %scene) { ret void }
define void @tiled(ptr addrspace(4) %block) { ret void }
define void @undescribed(i32 %x) { ret void }
define <4 x float> @corner() { ret <4 x float> zeroinitializer }
define void @meshed() { ret void }
define i1 @hit() { ret i1 true }

define void @unknown() {
; LINE: refusals.ll:[[@LINE+1]]:3: error: the intrinsic 'air.unheard_of.i32' is not supported
  call i32 @air.unheard_of.i32()
  ret void
}

define void @mistyped() {
  call float @air.sin.f32(ptr null)
  ret void
}

define void @bindless() {
  call void @air.write_texture_2d.v4f32(ptr addrspace(1) null, <2 x i32> zeroinitializer, <4 x float> zeroinitializer, i32 0)
  ret void
}

define void @harmless(ptr addrspace(1) %image) {
  %is_there = load i1, ptr addrspace(2) @never
  br i1 %is_there, label %use, label %done
use:
  call i32 @air.get_width_texture_2d(ptr addrspace(1) %image, i32 0)
  br label %done
done:
  ret void
}

declare i32 @air.unheard_of.i32()
declare float @air.sin.f32(ptr)
declare void @air.write_texture_2d.v4f32(ptr addrspace(1), <2 x i32>, <4 x float>, i32)
declare i32 @air.get_width_texture_2d(ptr addrspace(1), i32)

!air.kernel = !{!0, !1, !2, !3, !4, !5, !6, !7}
!air.vertex = !{!8}
!air.mesh = !{!9}
!air.intersection = !{!10}
!0 = !{ptr @textured, !{}, !{!20}}
!1 = !{ptr @traced, !{}, !{!20, !{i32 1, !"air.primitive_acceleration_structure"}}}
!2 = !{ptr @tiled, !{}, !{!{i32 0, !"air.imageblock"}}}
!3 = !{ptr @undescribed, !{}, !{!{}, !"nonsense", null, !{i32 5, !"air.buffer"}}}
!4 = !{ptr @unknown}
!5 = !{ptr @mistyped}
!6 = !{ptr @bindless}
!7 = !{ptr @harmless, !{}, !{!{i32 0, !"air.function_constant", !{ptr addrspace(2) @never}, !"air.texture", !"air.location_index", i32 0, i32 1}}}
!8 = !{ptr @corner}
!9 = !{ptr @meshed}
!10 = !{ptr @hit}
!20 = !{i32 0, !"air.texture", !"air.location_index", i32 3, i32 1, !"air.arg_type_name", !"texture2d_ms<float, read>", !"air.arg_name", !"image"}
