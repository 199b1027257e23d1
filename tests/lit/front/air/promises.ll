; What Apple's compiler claims of a kernel, and its GPUs do not rely on.

; A vector is read at an offset that is a multiple of its element's size alone.
; RUN: %numbers %t.numbers H 16
; RUN: %unpoint run %s --entry misaligned --threads 1 --arg out=zeros:8 --arg in=%t.numbers --arg skip=3 | FileCheck %s --check-prefix=MISALIGNED
; MISALIGNED: out: uint32[2] = 262147, 393221{{$}}

; Fast arithmetic starts from an infinity, as a softmax does.
; RUN: %unpoint run %s --entry infinite --threads 1 --arg out=zeros:4 | FileCheck %s --check-prefix=INFINITE
; INFINITE: out: uint32[1] = 1073741824{{$}}

; Only the name decides whether the device's instruction may be used.
; RUN: %unpoint compile %s --entry accuracy --target wgsl -o - | FileCheck %s --check-prefix=ACCURACY --implicit-check-not='log('
; ACCURACY: sin(

; Emulating a half does not forbid the contraction that fast arithmetic allows.
; RUN: %unpoint compile %s --entry halves --target glsl -o - | FileCheck %s --check-prefix=HALVES --implicit-check-not=precise
; HALVES: roundEven(

; Memory that a load calls invariant is changed through an alias.
; RUN: %unpoint run %s --entry invariant --workgroup-size 1 --threads 1 --alias out=in --arg out=zeros:8 | FileCheck %s --check-prefix=INVARIANT
; INVARIANT: out: uint32[2] = 7, 7{{$}}

target triple = "air64-apple-macosx14.0.0"

define void @misaligned(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(2) %skip) {
  %count = load i32, ptr addrspace(2) %skip
  %at = getelementptr i16, ptr addrspace(1) %in, i32 %count
  %four = load <4 x i16>, ptr addrspace(1) %at, align 8
  store <4 x i16> %four, ptr addrspace(1) %out, align 8
  ret void
}

define void @infinite(ptr addrspace(1) %out) "no-infs-fp-math"="true" {
  %zero = load float, ptr addrspace(1) %out
  %low = fsub fast float 0xFFF0000000000000, %zero
  %high = call fast float @air.fast_fmax.f32(float %low, float 2.0)
  store float %high, ptr addrspace(1) %out
  ret void
}

define void @accuracy(ptr addrspace(1) %out) {
  %x = load float, ptr addrspace(1) %out
  %y = call float @air.fast_sin.f32(float %x)
  %z = call fast float @air.log.f32(float %y)
  store float %z, ptr addrspace(1) %out
  ret void
}

define void @halves(ptr addrspace(1) %out) {
  %x = load half, ptr addrspace(1) %out
  %y = fmul fast half %x, %x
  store half %y, ptr addrspace(1) %out
  ret void
}

define void @invariant(ptr addrspace(1) %out, ptr addrspace(2) %in) {
  %before = load i32, ptr addrspace(2) %in, !invariant.load !{}
  store i32 7, ptr addrspace(1) %out
  %after = load i32, ptr addrspace(2) %in
  %sum = add i32 %before, %after
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %sum, ptr addrspace(1) %second
  ret void
}

declare float @air.fast_fmax.f32(float, float)
declare float @air.fast_sin.f32(float)
declare float @air.log.f32(float)

!air.kernel = !{!0, !4, !5, !6, !7}
!0 = !{ptr @misaligned, !{}, !{!1, !2, !3}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1, !"air.arg_name", !"in"}
!3 = !{i32 2, !"air.buffer", !"air.buffer_size", i32 4, !"air.location_index", i32 2, i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"skip"}
!4 = !{ptr @infinite, !{}, !{!1}}
!5 = !{ptr @accuracy, !{}, !{!1}}
!6 = !{ptr @halves, !{}, !{!1}}
!7 = !{ptr @invariant, !{}, !{!1, !2}}
