; Vertex and fragment functions. tests/suites/drawing/metal.py draws with them.
; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: %unpoint inspect %s | FileCheck %s --check-prefixes=PLACE,PAINT
; PLACE:      place: vertex function
; PLACE-NEXT:   0 scale: value of 8 bytes
; PLACE-NEXT:   in corner: location 3, float2
; PLACE-NEXT:   in tint: location 0, half4
; PLACE-NEXT:   in instance: instance_index, ushort
; PLACE-NEXT:   out clip: position, float4
; PLACE-NEXT:   out size: point_size, float
; PLACE-NEXT:   out tint: location 0, half4
; PLACE-NEXT:   out tag: location 1, short2
; PLACE-NEXT:   out uv: location 2, float2
; PAINT:      paint: fragment function
; PAINT:        in at: location 2, float2
; PAINT-NEXT:   in spare: location 3, float
; PAINT-NEXT:   in pixel: position, float4
; PAINT-NEXT:   in tag: location 1, short2
; PAINT-NEXT:   in tint: location 0, half4
; PAINT-NEXT:   out colour: location 0, half4
; PAINT-NEXT:   out slopes: location 1, float4
; PAINT-NEXT:   out depth: depth, float

; The functions of a library agree however they are chosen: together, one by one, or into a folder.
; RUN: %metallib pair.metallib paint:fragment:%s place:vertex:%s
; RUN: %unpoint inspect pair.metallib --entry paint | FileCheck %s --check-prefix=PAINT
; RUN: %unpoint compile pair.metallib -o both.wgsl 2>&1 | count 0
; RUN: %unpoint compile pair.metallib --entry paint -o paint.wgsl
; RUN: %unpoint compile pair.metallib --target wgsl -o folder/ && cmp paint.wgsl folder/paint.wgsl
; RUN: cat folder/place.wgsl paint.wgsl | FileCheck %s --check-prefix=LINKED --implicit-check-not=spare
; RUN: FileCheck %s --check-prefix=LINKED --implicit-check-not=spare < both.wgsl
; LINKED-COUNT-2: @location(2) @interpolate(linear

target triple = "air64-apple-macosx14.0.0"

; struct Out { float4 clip [[position, invariant]]; float size [[point_size]]; half4 tint; short2 tag [[flat]];
;              float2 uv [[user(coordinate)]]; };
%Out = type <{ <4 x float>, float, <4 x half>, <2 x i16>, <2 x float> }>

; return {float4(corner * scale, 0.5, 1), 1, tint, short2(-3, instance), corner * float2(0.5, -0.5) + 0.5};
define %Out @place(<2 x float> %corner, <4 x half> %tint, i16 %instance, ptr addrspace(2) %scale) {
  %factor = load <2 x float>, ptr addrspace(2) %scale
  %scaled = fmul fast <2 x float> %corner, %factor
  %clip = shufflevector <2 x float> %scaled, <2 x float> <float 0.5, float 1.0>, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %tag = insertelement <2 x i16> <i16 -3, i16 0>, i16 %instance, i32 1
  %uv = call fast <2 x float> @air.fma.v2f32(<2 x float> %corner, <2 x float> <float 0.5, float -0.5>, <2 x float> splat (float 0.5))
  %a = insertvalue %Out undef, <4 x float> %clip, 0
  %b = insertvalue %Out %a, float 1.0, 1
  %c = insertvalue %Out %b, <4 x half> %tint, 2
  %d = insertvalue %Out %c, <2 x i16> %tag, 3
  %e = insertvalue %Out %d, <2 x float> %uv, 4
  ret %Out %e
}

; It takes the varyings in another order, and declares one that no vertex function gives.
; if (pixel.x < 1) discard_fragment();
; return {half4(image.sample(smooth, uv)) * tint, float4(dfdx(uv.x), dfdy(uv.y), fwidth(uv.x - uv.y), tag.x), 0.25};
define <{ <4 x half>, <4 x float>, float }> @paint(<2 x float> %uv, float %spare, <4 x float> %pixel, <2 x i16> %tag, <4 x half> %tint,
                                                   ptr addrspace(1) %image, ptr addrspace(2) %smooth) {
  %x = extractelement <4 x float> %pixel, i32 0
  %is_left = fcmp olt float %x, 1.0
  br i1 %is_left, label %drop, label %shade
drop:
  call void @air.discard_fragment()
  br label %shade
shade:
  %pair = call { <4 x half>, i8 } @air.sample_texture_2d.v4f16(ptr addrspace(1) %image, ptr addrspace(2) %smooth, <2 x float> %uv,
                                                               i1 true, <2 x i32> zeroinitializer, i1 false, float 0.0, float 0.0, i32 0)
  %texel = extractvalue { <4 x half>, i8 } %pair, 0
  %colour = fmul fast <4 x half> %texel, %tint
  %along_x = call <2 x float> @air.dfdx.v2f32(<2 x float> %uv)
  %along_y = call <2 x float> @air.dfdy.v2f32(<2 x float> %uv)
  %u = extractelement <2 x float> %uv, i32 0
  %v = extractelement <2 x float> %uv, i32 1
  %difference = fsub float %u, %v
  %width = call float @air.fwidth.f32(float %difference)
  %first = extractelement <2 x i16> %tag, i32 0
  %number = call float @air.convert.f.f32.s.i16(i16 %first)
  %two = shufflevector <2 x float> %along_x, <2 x float> %along_y, <4 x i32> <i32 0, i32 3, i32 0, i32 0>
  %three = insertelement <4 x float> %two, float %width, i32 2
  %slopes = insertelement <4 x float> %three, float %number, i32 3
  %a = insertvalue <{ <4 x half>, <4 x float>, float }> <{ <4 x half> undef, <4 x float> undef, float 0.25 }>, <4 x half> %colour, 0
  %b = insertvalue <{ <4 x half>, <4 x float>, float }> %a, <4 x float> %slopes, 1
  ret <{ <4 x half>, <4 x float>, float }> %b
}

; A pixel spans 4 texels of a texture of 128 by 64, so the implicit level is 2.
; return {image.sample(smooth, at, bias(1)), image.sample(smooth, at, level(1)), depths.sample_compare(less, at, pixel.x / 16)};
@less = internal addrspace(2) constant i64 u0x007BFF0000012049
define <{ <4 x float>, <4 x float>, float }> @levels(<4 x float> %pixel, ptr addrspace(1) %image, ptr addrspace(1) %depths, ptr addrspace(2) %smooth) {
  %xy = shufflevector <4 x float> %pixel, <4 x float> undef, <2 x i32> <i32 0, i32 1>
  %moved = fadd <2 x float> %xy, splat (float 0.125)
  %at = fmul <2 x float> %moved, <float 0.03125, float 0.0625>
  %biased = call <4 x float> @air.sample_texture_2d.v4f32(ptr addrspace(1) %image, ptr addrspace(2) %smooth, <2 x float> %at, i1 true, <2 x i32> zeroinitializer, i1 false, float 1.0)
  %fixed = call <4 x float> @air.sample_texture_2d.v4f32(ptr addrspace(1) %image, ptr addrspace(2) %smooth, <2 x float> %at, i1 true, <2 x i32> zeroinitializer, i1 true, float 1.0)
  %x = extractelement <4 x float> %pixel, i32 0
  %reference = fmul float %x, 0.0625
  %passed = call float @air.sample_compare_depth_2d.f32(ptr addrspace(1) %depths, ptr addrspace(2) @less, i32 1, <2 x float> %at, float %reference,
                                                        i1 true, <2 x i32> zeroinitializer, i1 false, float 0.0)
  %a = insertvalue <{ <4 x float>, <4 x float>, float }> undef, <4 x float> %biased, 0
  %b = insertvalue <{ <4 x float>, <4 x float>, float }> %a, <4 x float> %fixed, 1
  %c = insertvalue <{ <4 x float>, <4 x float>, float }> %b, float %passed, 2
  ret <{ <4 x float>, <4 x float>, float }> %c
}

declare <4 x float> @air.sample_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float)
declare float @air.sample_compare_depth_2d.f32(ptr addrspace(1), ptr addrspace(2), i32, <2 x float>, float, i1, <2 x i32>, i1, float)
declare <2 x float> @air.fma.v2f32(<2 x float>, <2 x float>, <2 x float>)
declare { <4 x half>, i8 } @air.sample_texture_2d.v4f16(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, float, i32)
declare <2 x float> @air.dfdx.v2f32(<2 x float>)
declare <2 x float> @air.dfdy.v2f32(<2 x float>)
declare float @air.fwidth.f32(float)
declare float @air.convert.f.f32.s.i16(i16)
declare void @air.discard_fragment()

!air.vertex = !{!0}
!0 = !{ptr @place, !{!1, !2, !3, !4, !5}, !{!6, !7, !8, !9}}
!1 = !{!"air.position", !"air.invariant", !"air.arg_type_name", !"float4", !"air.arg_name", !"clip"}
!2 = !{!"air.point_size", !"air.arg_type_name", !"float", !"air.arg_name", !"size"}
!3 = !{!"air.vertex_output", !"generated(4tintDv4_Dh)", !"air.arg_type_name", !"half4", !"air.arg_name", !"tint"}
!4 = !{!"air.vertex_output", !"generated(3tagDv2_s)", !"air.arg_type_name", !"short2", !"air.arg_name", !"tag"}
!5 = !{!"air.vertex_output", !"user(coordinate)", !"air.arg_type_name", !"float2", !"air.arg_name", !"uv"}
!6 = !{i32 0, !"air.vertex_input", !"air.location_index", i32 3, i32 1, !"generated(6cornerDv2_f)", !"air.arg_type_name", !"float2", !"air.arg_name", !"corner"}
!7 = !{i32 1, !"air.vertex_input", !"air.location_index", i32 0, i32 1, !"generated(4tintDv4_Dh)", !"air.arg_type_name", !"half4", !"air.arg_name", !"tint"}
!8 = !{i32 2, !"air.instance_id", !"air.arg_type_name", !"ushort", !"air.arg_name", !"instance"}
!9 = !{i32 3, !"air.buffer", !"air.buffer_size", i32 8, !"air.location_index", i32 1, i32 1, !"air.arg_type_size", i32 8, !"air.arg_type_name", !"float2", !"air.arg_name", !"scale"}

!air.fragment = !{!20, !40}
!20 = !{ptr @paint, !{!21, !22, !23}, !{!24, !25, !26, !27, !28, !29, !30}}
!21 = !{!"air.render_target", i32 0, i32 0, !"air.arg_type_name", !"half4", !"air.arg_name", !"colour"}
!22 = !{!"air.render_target", i32 1, !"air.arg_type_name", !"float4", !"air.arg_name", !"slopes"}
!23 = !{!"air.depth", !"air.depth_qualifier", !"air.any", !"air.arg_type_name", !"float", !"air.arg_name", !"depth"}
!24 = !{i32 0, !"air.fragment_input", !"user(coordinate)", !"air.center", !"air.no_perspective", !"air.arg_type_name", !"float2", !"air.arg_name", !"at"}
!25 = !{i32 1, !"air.fragment_input", !"generated(5sparef)", !"air.center", !"air.perspective", !"air.arg_type_name", !"float", !"air.arg_name", !"spare"}
!26 = !{i32 2, !"air.position", !"air.center", !"air.no_perspective", !"air.arg_type_name", !"float4", !"air.arg_name", !"pixel"}
!27 = !{i32 3, !"air.fragment_input", !"generated(3tagDv2_s)", !"air.flat", !"air.arg_type_name", !"short2", !"air.arg_name", !"tag"}
!28 = !{i32 4, !"air.fragment_input", !"generated(4tintDv4_Dh)", !"air.center", !"air.perspective", !"air.arg_type_name", !"half4", !"air.arg_name", !"tint"}
!29 = !{i32 5, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<half, sample>", !"air.arg_name", !"image"}
!30 = !{i32 6, !"air.sampler", !"air.location_index", i32 0, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"smooth"}

!40 = !{ptr @levels, !{!{!"air.render_target", i32 0}, !{!"air.render_target", i32 1}, !{!"air.render_target", i32 2}}, !{!41, !42, !43, !44}}
!41 = !{i32 0, !"air.position", !"air.center", !"air.no_perspective"}
!42 = !{i32 1, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"image"}
!43 = !{i32 2, !"air.texture", !"air.location_index", i32 1, i32 1, !"air.arg_type_name", !"depth2d<float, sample>", !"air.arg_name", !"depths"}
!44 = !{i32 3, !"air.sampler", !"air.location_index", i32 0, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"smooth"}
!air.sampler_states = !{!45}
!45 = !{!"air.sampler_state", ptr addrspace(2) @less}
