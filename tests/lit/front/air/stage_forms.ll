; The rarer inputs and outputs of vertex and fragment functions, and those that are refused.
; RUN: rm -rf %t && %exits 1 %unpoint compile %s -o %t | FileCheck %s
; CHECK:      Compiled 3 of 9 functions
; CHECK-DAG:  1 x '*' cannot be an entry point: reading the framebuffer through a {{\[\[}}color(n)]] parameter is not supported
; CHECK-DAG:  1 x '*' cannot be an entry point: {{\[\[}}stencil]] output is not supported
; CHECK-DAG:  1 x '*' cannot be an entry point: this form of {{\[\[}}fragment_input]] parameter is not supported
; CHECK-DAG:  1 x '*' cannot be an entry point: this form of {{\[\[}}barycentric_coord]] parameter is not supported
; CHECK-DAG:  1 x '*' cannot be an entry point: tessellation is not supported
; CHECK-DAG:  1 x min_lod_clamp with an implicit level is not supported

; RUN: spirv-val --target-env vulkan1.1 %t/bare.spv
; RUN: spirv-val --target-env vulkan1.1 %t/clipped.spv && spirv-dis %t/clipped.spv | FileCheck %s --check-prefix=CLIPPED
; CLIPPED-DAG: BuiltIn VertexIndex
; CLIPPED-DAG: BuiltIn ClipDistance
; CLIPPED-DAG: Location 5
; RUN: spirv-val --target-env vulkan1.1 %t/blended.spv && spirv-dis %t/blended.spv | FileCheck %s --check-prefix=BLENDED
; BLENDED-DAG: EarlyFragmentTests
; BLENDED-DAG: BuiltIn FrontFacing
; BLENDED-DAG: Location 5
; BLENDED-DAG: Centroid
; BLENDED-DAG: Index 1

; An input or output under a function constant that is false is left out.
; RUN: %unpoint inspect %s --entry clipped | FileCheck %s --check-prefix=LIST --implicit-check-not=optional
; LIST: out fog: location 5

target triple = "air64-apple-macosx14.0.0"

@never = internal addrspace(2) constant i1 false

define <4 x float> @bare() { ret <4 x float> zeroinitializer }

%Clipped = type <{ <4 x float>, float, [2 x float], float }>
define %Clipped @clipped(i16 %id, float %optional) {
  %number = uitofp i16 %id to float
  %fog = fadd float %number, %optional
  %out = insertvalue %Clipped <{ <4 x float> splat (float 1.0), float undef, [2 x float] [float 1.0, float 2.0], float undef }>, float %fog, 3
  ret %Clipped %out
}

define <{ float, float }> @blended(i1 %is_front, float %fog) {
  %colour = select i1 %is_front, float %fog, float 0.0
  %out = insertvalue <{ float, float }> <{ float undef, float 0.5 }>, float %colour, 0
  ret <{ float, float }> %out
}

define float @reads(float %before) { ret float %before }
define i32 @stencils() { ret i32 1 }
define float @pulls(ptr %interpolant) { ret float 0.0 }
define float @weighs(<3 x float> %weights) { ret float 0.0 }
define <4 x float> @tessellated() { ret <4 x float> zeroinitializer }

define <4 x float> @clamps(ptr addrspace(1) %image, ptr addrspace(2) %smooth) {
  %texel = call <4 x float> @air.sample_texture_2d.v4f32(ptr addrspace(1) %image, ptr addrspace(2) %smooth, <2 x float> zeroinitializer,
                                                         i1 true, <2 x i32> zeroinitializer, i1 false, float 0.0, float 2.0, i32 0)
  ret <4 x float> %texel
}
declare <4 x float> @air.sample_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, float, i32)

!air.vertex = !{!0, !1, !2}
!air.fragment = !{!3, !4, !5, !6, !7, !8}
!0 = !{ptr @bare, !{!20}}
!1 = !{ptr @clipped, !{!20, !21, !{!"air.clip_distance"}, !22}, !{!{i32 0, !"air.vertex_id"}, !23}}
!2 = !{ptr @tessellated, !{!20}, !{}, !{!"air.patch", !"triangle"}}
!3 = !{ptr @blended, !{!24, !{!"air.render_target", i32 0, i32 1}}, !{!{i32 0, !"air.front_facing"}, !25}, !"early_fragment_tests"}
!4 = !{ptr @reads, !{!24}, !{!{i32 0, !"air.render_target", i32 0}}}
!5 = !{ptr @stencils, !{!{!"air.stencil"}}}
!6 = !{ptr @pulls, !{!24}, !{!{i32 0, !"air.fragment_input", !"generated(1xf)"}}}
!7 = !{ptr @weighs, !{!24}, !{!{i32 0, !"air.barycentric_coord"}}}
!8 = !{ptr @clamps, !{!24}, !{!26, !{i32 1, !"air.sampler", !"air.location_index", i32 0, i32 1}}}
!20 = !{!"air.position"}
!21 = !{!"air.function_constant", !{ptr addrspace(2) @never}, !"air.vertex_output", !"generated(8optionalf)", !"air.arg_name", !"optional"}
!22 = !{!"air.vertex_output", !"user(locn5)", !"air.arg_name", !"fog"}
!23 = !{i32 1, !"air.function_constant", !{ptr addrspace(2) @never}, !"air.vertex_input", !"air.location_index", i32 0, i32 1, !"air.arg_name", !"optional"}
!24 = !{!"air.render_target", i32 0, i32 0}
!25 = !{i32 1, !"air.fragment_input", !"user(locn5)", !"air.centroid", !"air.perspective", !"air.arg_name", !"mist"}
!26 = !{i32 0, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.arg_type_name", !"texture2d<float, sample>"}
