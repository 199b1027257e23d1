; Metal's intrinsics in their old and new forms, a constexpr sampler in both, and a sampler parameter.
; RUN: %npy write %t.in.npy '<f4' 2,2 1 2 4 8
; RUN: %npy write %t.layers.npy '<i4' 2,1,1 -5 -6
; DEFINE: %{run} = %unpoint run %s --entry k --threads 1 --workgroup-size 1 --arg in=%t.in.npy --arg shadow=%t.in.npy \
; DEFINE:   --arg layers=%t.layers.npy --arg how=repeat --arg out=zeros:3,1 --save out=%t.npy
; RUN: %{run} && %npy show %t.npy | FileCheck %s
; RUN: %{run} -O0 --features none && %npy show %t.npy | FileCheck %s
; CHECK: <f4 (1, 3, 4) 3.75 2.0 8.0 0.5 4.0 8.0 2.0 1.0 2.0 -6.0 2.0 4.0
; RUN: %text-targets %s %t --entry k

; RUN: %exits 1 %unpoint compile %s --entry bicubic -o %t.spv | grep -F 'a sampler that is bicubic'

target triple = "air64-apple-macosx14.0.0"

@linear = internal addrspace(2) constant i64 u0x807BFF0000080A49
@less = internal addrspace(2) constant [2 x i64] [i64 u0x007BFF0000010A49, i64 0]
@cubic = internal addrspace(2) constant i64 u0x807BFF0000081449

define void @k(ptr addrspace(1) %in, ptr addrspace(1) %shadow, ptr addrspace(1) %layers, ptr addrspace(2) %how, ptr addrspace(1) %out) {
  %mean = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %in, ptr addrspace(2) @linear, <2 x float> splat (float 0.5), i1 true, <2 x i32> zeroinitializer, i1 false, float 0.0, float 0.0, i32 0)
  %wrapped = call <4 x half> @air.sample_texture_2d.v4f16(ptr addrspace(1) %in, ptr addrspace(2) %how, <2 x float> splat (float 1.25), i1 true, <2 x i32> <i32 -1, i32 0>, i1 true, float 0.0)
  %reader = call ptr addrspace(2) @air.get_read_sampler()
  %corner = call { <4 x float>, i8 } @air.read_texture_2d.v4f32(ptr addrspace(1) %in, ptr addrspace(2) %reader, <2 x i32> <i32 1, i32 0>, <2 x i32> <i32 0, i32 1>, i32 0, i32 0)
  %passed = call { float, i8 } @air.sample_compare_depth_2d.f32(ptr addrspace(1) %shadow, ptr addrspace(2) @less, i32 1, <2 x float> splat (float 0.5), float 3.0, i1 true, <2 x i32> zeroinitializer, i1 false, float 0.0, float 0.0, i32 0)
  %a = extractvalue { <4 x float>, i8 } %mean, 0
  %b = fpext <4 x half> %wrapped to <4 x float>
  %c = extractvalue { <4 x float>, i8 } %corner, 0
  %d = extractvalue { float, i8 } %passed, 0
  %ab = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 0, i32 0>
  %abc = shufflevector <4 x float> %ab, <4 x float> %c, <4 x i32> <i32 0, i32 1, i32 4, i32 0>
  %first = insertelement <4 x float> %abc, float %d, i32 3
  call void @air.write_texture_2d.v4f32(ptr addrspace(1) %out, <2 x i32> zeroinitializer, <4 x float> %first, i32 0, i32 2)

  %four = call { <4 x float>, i8 } @air.gather_texture_2d.v4f32(ptr addrspace(1) %in, ptr addrspace(2) @linear, <2 x float> splat (float 0.5), i1 true, <2 x i32> zeroinitializer, i32 0, i32 0)
  %second = extractvalue { <4 x float>, i8 } %four, 0
  call void @air.write_texture_2d.v4f32(ptr addrspace(1) %out, <2 x i32> <i32 1, i32 0>, <4 x float> %second, i32 0, i32 2)

  %count = call i32 @air.get_array_size_texture_2d_array(ptr addrspace(1) %layers)
  %number = call <4 x i16> @air.read_texture_2d_array.s.v4i16(ptr addrspace(1) %layers, <2 x i16> zeroinitializer, i16 1, i16 0)
  %height = call i32 @air.get_height_texture_2d(ptr addrspace(1) %in, i32 0)
  %steep = call { <4 x float>, i8 } @air.sample_texture_2d_grad.v4f32(ptr addrspace(1) %in, ptr addrspace(2) %how, <2 x float> <float 0.25, float 0.75>, <2 x float> zeroinitializer, <2 x float> zeroinitializer, float 0.0, i1 true, <2 x i32> zeroinitializer, i32 0)
  %wide = sext <4 x i16> %number to <4 x i32>
  %e = shufflevector <4 x i32> %wide, <4 x i32> poison, <4 x i32> zeroinitializer
  %ef = insertelement <4 x i32> %e, i32 %count, i32 0
  %efg = insertelement <4 x i32> %ef, i32 %height, i32 2
  %reals = sitofp <4 x i32> %efg to <4 x float>
  %h = extractvalue { <4 x float>, i8 } %steep, 0
  %third = shufflevector <4 x float> %reals, <4 x float> %h, <4 x i32> <i32 0, i32 1, i32 2, i32 4>
  call void @air.write_texture_2d.v4f32(ptr addrspace(1) %out, <2 x i32> <i32 2, i32 0>, <4 x float> %third, i32 0, i32 2)
  ret void
}

define void @bicubic(ptr addrspace(1) %in, ptr addrspace(1) %shadow, ptr addrspace(1) %layers, ptr addrspace(2) %how, ptr addrspace(1) %out) {
  %pair = call { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1) %in, ptr addrspace(2) @cubic, <2 x float> zeroinitializer, i1 true, <2 x i32> zeroinitializer, i1 false, float 0.0, float 0.0, i32 0)
  %texel = extractvalue { <4 x float>, i8 } %pair, 0
  call void @air.write_texture_2d.v4f32(ptr addrspace(1) %out, <2 x i32> zeroinitializer, <4 x float> %texel, i32 0, i32 2)
  ret void
}

declare { <4 x float>, i8 } @air.sample_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float, float, i32)
declare <4 x half> @air.sample_texture_2d.v4f16(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i1, float)
declare { <4 x float>, i8 } @air.sample_texture_2d_grad.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, <2 x float>, <2 x float>, float, i1, <2 x i32>, i32)
declare { float, i8 } @air.sample_compare_depth_2d.f32(ptr addrspace(1), ptr addrspace(2), i32, <2 x float>, float, i1, <2 x i32>, i1, float, float, i32)
declare { <4 x float>, i8 } @air.gather_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x float>, i1, <2 x i32>, i32, i32)
declare ptr addrspace(2) @air.get_read_sampler()
declare { <4 x float>, i8 } @air.read_texture_2d.v4f32(ptr addrspace(1), ptr addrspace(2), <2 x i32>, <2 x i32>, i32, i32)
declare <4 x i16> @air.read_texture_2d_array.s.v4i16(ptr addrspace(1), <2 x i16>, i16, i16)
declare void @air.write_texture_2d.v4f32(ptr addrspace(1), <2 x i32>, <4 x float>, i32, i32)
declare i32 @air.get_array_size_texture_2d_array(ptr addrspace(1))
declare i32 @air.get_height_texture_2d(ptr addrspace(1), i32)

!air.kernel = !{!0, !1}
!air.sampler_states = !{!8, !9, !10}
!0 = !{ptr @k, !{}, !2}
!1 = !{ptr @bicubic, !{}, !2}
!2 = !{!3, !4, !5, !6, !7}
!3 = !{i32 0, !"air.texture", !"air.location_index", i32 0, i32 1, !"air.sample", !"air.arg_type_name", !"texture2d<float, sample>", !"air.arg_name", !"in"}
!4 = !{i32 1, !"air.texture", !"air.location_index", i32 1, i32 1, !"air.sample", !"air.arg_type_name", !"depth2d<float, sample>", !"air.arg_name", !"shadow"}
!5 = !{i32 2, !"air.texture", !"air.location_index", i32 2, i32 1, !"air.read", !"air.arg_type_name", !"texture2d_array<short, read>", !"air.arg_name", !"layers"}
!6 = !{i32 3, !"air.sampler", !"air.location_index", i32 0, i32 1, !"air.arg_type_name", !"sampler", !"air.arg_name", !"how"}
!7 = !{i32 4, !"air.texture", !"air.location_index", i32 3, i32 1, !"air.write", !"air.arg_type_name", !"texture2d<float, write>", !"air.arg_name", !"out"}
!8 = !{!"air.sampler_state", ptr addrspace(2) @linear}
!9 = !{!"air.sampler_state", ptr addrspace(2) @less}
!10 = !{!"air.sampler_state", ptr addrspace(2) @cubic}
