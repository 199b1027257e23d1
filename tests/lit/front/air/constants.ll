; Function constants, the values that constructors derive from them, and the arguments that depend on them.
; RUN: %unpoint inspect %s | FileCheck %s --check-prefix=WITHOUT
; WITHOUT:      0 out: buffer
; WITHOUT-NEXT: - bias: buffer, constant uint & {{\[\[}}buffer(0)]], absent with these constants
; WITHOUT-NEXT: constant 3 has_bias: bool{{$}}
; WITHOUT-NEXT: constant 10 count: short{{$}}
; WITHOUT-NEXT: constant 11 pair: float2{{$}}

; RUN: %unpoint inspect %s --constant has_bias=true --constant 10=4 | FileCheck %s --check-prefix=WITH
; WITH:      0 bias: value of 4 bytes, constant uint & {{\[\[}}buffer(8)]], present with these constants
; WITH:      constant 3 has_bias: bool = true

; RUN: %unpoint run %s --threads 1 --arg out=zeros:16 2>&1 | FileCheck %s --check-prefix=UNSET
; UNSET: warning: function constants that Metal requires read as zero: 'has_bias, count'
; UNSET: out: uint32[4] = 0, 0, 7, 0{{$}}

; DEFINE: %{set} = --constant 3=1 --constant count=-21 --constant pair=0,2.5
; RUN: %unpoint run %s --threads 1 --arg out=zeros:16 --arg bias=9 %{set} 2>&1 | FileCheck %s --check-prefix=SET
; RUN: %unpoint run %s --threads 1 --arg out=zeros:16 --arg bias=9 %{set} -O0 2>&1 | FileCheck %s --check-prefix=SET
; SET-NOT: warning
; SET: out: uint32[4] = 65494, 1, 9, 5{{$}}

; Nothing of the constructor is left for the device.
; RUN: %unpoint compile %s --target wgsl -o - %{set} -O0 | FileCheck %s --check-prefix=FOLDED --implicit-check-not=private
; FOLDED: 65494

; RUN: %exits 2 %unpoint compile %s -o %t.spv --constant count=40000 | FileCheck %s -DTEXT="invalid value '40000' for the function constant 'count': expected short"
; RUN: %exits 2 %unpoint compile %s -o %t.spv --constant pair=1 | FileCheck %s -DTEXT="expected float2"
; RUN: %exits 2 %unpoint compile %s -o %t.spv --constant has_bias=2 | FileCheck %s -DTEXT="expected bool"
; RUN: %exits 2 %unpoint compile %s -o %t.spv --constant cuont=1 | FileCheck %s -DTEXT="error: --constant: no entry point has a function constant 'cuont'"
; RUN: %exits 0 %unpoint compile %s -o %t.spv --constant 99=1 | FileCheck %s -DTEXT="warning: --constant: no entry point has a function constant '99'"
; CHECK: [[TEXT]]

target triple = "air64-apple-macosx14.0.0"

@has_bias.init = internal addrspace(2) externally_initialized constant i8 undef, section "air.fc_initializer"
@count.init = internal addrspace(2) externally_initialized constant i16 undef, section "air.fc_initializer"
@pair.init = internal addrspace(2) externally_initialized constant <2 x float> undef, section "air.fc_initializer"
@exists = internal addrspace(2) global i8 0
@twice = internal addrspace(2) global i16 undef
@defined = internal addrspace(2) global i32 undef
@scaled = internal addrspace(2) global i32 undef
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @construct, ptr null }]
@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(2) @exists to ptr)], section "llvm.metadata"

define internal void @construct() section "air.static_init" {
  %has_bias = load i8, ptr addrspace(2) @has_bias.init
  %count = load i16, ptr addrspace(2) @count.init
  ; has_bias && 84 % count == 0
  %rest = srem i16 84, %count
  %divides = icmp eq i16 %rest, 0
  %divides.byte = zext i1 %divides to i8
  %both = and i8 %has_bias, %divides.byte
  %exists = call i8 @air.normalize_function_constant_predicate.i8(i8 %both)
  store i8 %exists, ptr addrspace(2) @exists
  %twice = mul i16 %count, 2
  store i16 %twice, ptr addrspace(2) @twice
  %is_defined = call i1 @air.is_function_constant_defined(ptr addrspace(2) @pair.init)
  %defined = zext i1 %is_defined to i32
  store i32 %defined, ptr addrspace(2) @defined
  %pair = load <2 x float>, ptr addrspace(2) @pair.init
  %second = extractelement <2 x float> %pair, i32 1
  %product = fmul float %second, 2.0
  %scaled = call i32 @air.convert.u.i32.f.f32(float %product)
  store i32 %scaled, ptr addrspace(2) @scaled
  ret void
}

define void @k(ptr addrspace(2) %bias, ptr addrspace(1) %out) {
start:
  %exists = load i8, ptr addrspace(2) @exists
  %has_bias = icmp ne i8 %exists, 0
  br i1 %has_bias, label %read, label %write
read:
  %given = load i32, ptr addrspace(2) %bias
  br label %write
write:
  %c = phi i32 [ 7, %start ], [ %given, %read ]
  %twice = load i16, ptr addrspace(2) @twice
  %a = zext i16 %twice to i32
  %b = load i32, ptr addrspace(2) @defined
  %d = load i32, ptr addrspace(2) @scaled
  %va = insertelement <4 x i32> poison, i32 %a, i32 0
  %vb = insertelement <4 x i32> %va, i32 %b, i32 1
  %vc = insertelement <4 x i32> %vb, i32 %c, i32 2
  %vd = insertelement <4 x i32> %vc, i32 %d, i32 3
  store <4 x i32> %vd, ptr addrspace(1) %out
  ret void
}

declare i8 @air.normalize_function_constant_predicate.i8(i8)
declare i1 @air.is_function_constant_defined(ptr addrspace(2))
declare i32 @air.convert.u.i32.f.f32(float)

!air.kernel = !{!0}
!air.function_constants = !{!3, !4, !5}
!0 = !{ptr @k, !{}, !{!1, !2}}
; A constant gives its slot, too.
!1 = !{i32 0, !"air.function_constant", !{ptr addrspace(2) @exists, !"bool", !"has_bias"}, !"air.buffer", !"air.buffer_size", i32 4, !"air.location_index", ptr addrspace(2) @twice, i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"bias"}
!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!3 = !{ptr addrspace(2) @count.init, !"short", !"count", i32 10, i1 true}
!4 = !{ptr addrspace(2) @has_bias.init, !"bool", !"has_bias", i32 3, i1 true}
!5 = !{ptr addrspace(2) @pair.init, !"float2", !"pair", i32 11, i1 false}
