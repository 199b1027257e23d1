; LLVM IR calls the symbols, and demands a width as OpenCL does.
; RUN: %unpoint run %s --threads 4 --workgroup-size 4 --arg out=zeros:4 | FileCheck %s
; CHECK: = 1, 1, 5, 5{{$}}
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out) !intel_reqd_sub_group_size !{i32 2} {
  %id = call i32 @unpoint_local_id(i32 0)
  %sum = call i32 @unpoint_subgroup_add_u32(i32 %id, i32 0, i32 0)
  %slot = getelementptr i8, ptr addrspace(1) %out, i32 %id
  %byte = trunc i32 %sum to i8
  store i8 %byte, ptr addrspace(1) %slot
  ret void
}

declare i32 @unpoint_local_id(i32)
declare i32 @unpoint_subgroup_add_u32(i32, i32, i32)
