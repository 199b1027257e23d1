; Metal's AIR. tests/suites/derivatives/metal.py says what these kernels compute.
target triple = "air64-apple-macosx14.0.0"

@values = internal addrspace(3) global [4 x float] undef

; y[i] = mix(normalize(x[i]), sin(tint), saturate(dot(x[i], tint))), where `tint` is a `constant float4 &`
define void @shade(ptr addrspace(1) %y, ptr addrspace(1) %x, ptr addrspace(2) %tint.at, i32 %i) {
  %x.at = getelementptr <4 x float>, ptr addrspace(1) %x, i32 %i
  %v = load <4 x float>, ptr addrspace(1) %x.at
  %tint = load <4 x float>, ptr addrspace(2) %tint.at
  %square = call float @air.dot.v4f32(<4 x float> %v, <4 x float> %v)
  %scale = call float @air.rsqrt.f32(float %square)
  %scale.first = insertelement <4 x float> poison, float %scale, i32 0
  %scales = shufflevector <4 x float> %scale.first, <4 x float> poison, <4 x i32> zeroinitializer
  %unit = fmul <4 x float> %v, %scales
  %wave = call <4 x float> @air.sin.v4f32(<4 x float> %tint)
  %facing = call float @air.dot.v4f32(<4 x float> %v, <4 x float> %tint)
  %blend = call float @air.saturate.f32(float %facing)
  %blend.first = insertelement <4 x float> poison, float %blend, i32 0
  %blends = shufflevector <4 x float> %blend.first, <4 x float> poison, <4 x i32> zeroinitializer
  %result = call <4 x float> @air.mix.v4f32(<4 x float> %unit, <4 x float> %wave, <4 x float> %blends)
  %y.at = getelementptr <4 x float>, ptr addrspace(1) %y, i32 %i
  store <4 x float> %result, ptr addrspace(1) %y.at
  ret void
}

; total += x[i] * exp(x[i ^ 1]), with the neighbour's number from threadgroup memory
define void @energy(ptr addrspace(1) %total, ptr addrspace(1) %x, i32 %i) {
  %x.at = getelementptr float, ptr addrspace(1) %x, i32 %i
  %own = load float, ptr addrspace(1) %x.at
  %slot = and i32 %i, 3
  %own.at = getelementptr float, ptr addrspace(3) @values, i32 %slot
  store float %own, ptr addrspace(3) %own.at
  call void @air.wg.barrier(i32 2, i32 1)
  %beside = xor i32 %slot, 1
  %other.at = getelementptr float, ptr addrspace(3) @values, i32 %beside
  %other = load float, ptr addrspace(3) %other.at
  %power = call float @air.fast_exp.f32(float %other)
  %term = fmul fast float %own, %power
  call float @air.atomic.global.add.f32(ptr addrspace(1) %total, float %term, i32 0, i32 2, i1 true)
  ret void
}

declare float @air.dot.v4f32(<4 x float>, <4 x float>)
declare float @air.rsqrt.f32(float)
declare float @air.saturate.f32(float)
declare float @air.fast_exp.f32(float)
declare <4 x float> @air.sin.v4f32(<4 x float>)
declare <4 x float> @air.mix.v4f32(<4 x float>, <4 x float>, <4 x float>)
declare void @air.wg.barrier(i32, i32)
declare float @air.atomic.global.add.f32(ptr addrspace(1), float, i32, i32, i1)

!air.kernel = !{!0, !1}
!0 = !{ptr @shade, !{}, !{!2, !3, !4, !{i32 3, !"air.thread_position_in_grid"}}}
!1 = !{ptr @energy, !{}, !{!2, !3, !{i32 2, !"air.thread_position_in_grid"}}}
!2 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1}
!3 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1}
!4 = !{i32 2, !"air.buffer", !"air.buffer_size", i32 16, !"air.location_index", i32 2, i32 1, !"air.read",
       !"air.arg_type_size", i32 16, !"air.arg_type_align_size", i32 16, !"air.arg_type_name", !"float4", !"air.arg_name", !"tint"}
