; A division by a function constant that has no value does not take the code after it away.
; RUN: %unpoint run %s --threads 1 --arg out=zeros:12 | FileCheck %s --check-prefix=UNSET
; UNSET: out: uint32[3] = 5, 6, 7{{$}}
; RUN: %unpoint run %s --threads 1 --arg out=zeros:12 --constant tile=4 | FileCheck %s --check-prefix=SET
; SET: out: uint32[3] = 1, 2, 7{{$}}

; A folder takes the constant's name, and no other.
; RUN: %unpoint compile %s --constant tile=4 -o %t/
; RUN: %exits 2 %unpoint compile %s --constant tyle=4 -o %t/ | FileCheck %s --check-prefix=MISSPELT
; MISSPELT: error: --constant: no entry point has a function constant 'tyle'

target triple = "air64-apple-macosx14.0.0"

@given = internal addrspace(2) externally_initialized constant i32 undef, section "air.fc_initializer"
@tile = internal addrspace(2) global i32 undef
@tiles = internal addrspace(2) global i32 undef
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @derive, ptr null }]

define internal i32 @count(i32 %tile) noinline {
  %count = udiv i32 64, %tile
  ret i32 %count
}

define internal void @derive() section "air.static_init" {
  %tile = load i32, ptr addrspace(2) @given
  store i32 %tile, ptr addrspace(2) @tile
  %tiles = call i32 @count(i32 %tile)
  store i32 %tiles, ptr addrspace(2) @tiles
  ret void
}

define void @divide(ptr addrspace(1) %out) {
start:
  store <3 x i32> <i32 5, i32 6, i32 0>, ptr addrspace(1) %out
  %tiles = load i32, ptr addrspace(2) @tiles
  %derived = icmp eq i32 %tiles, 16
  br i1 %derived, label %first, label %middle
first:
  store i32 1, ptr addrspace(1) %out
  br label %middle
middle:
  %tile = load i32, ptr addrspace(2) @tile
  %rest = srem i32 11, %tile
  %direct = icmp eq i32 %rest, 3
  br i1 %direct, label %second, label %end
second:
  %one = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 2, ptr addrspace(1) %one
  br label %end
end:
  %two = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 7, ptr addrspace(1) %two
  ret void
}

!air.kernel = !{!0}
!air.function_constants = !{!2}
!0 = !{ptr @divide, !{}, !{!1}}
!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1, !"air.arg_type_size", i32 4, !"air.arg_type_name", !"uint", !"air.arg_name", !"out"}
!2 = !{ptr addrspace(2) @given, !"uint", !"tile", i32 0, i1 false}
