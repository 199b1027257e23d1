; The passes one by one: an atomic static is shared, with what its constructor leaves, and a plain one stays as it is.
; RUN: %unpoint pass call-constructors,hold-statics %s | FileCheck %s --check-prefix=HELD
; HELD: @llvm.used = {{.*}} @counter
; HELD: attributes {{.*}} noinline "unpoint-constructor"
; RUN: %unpoint pass call-constructors,hold-statics,place-statics,release-statics %s -o %t.ll
; RUN: FileCheck %s --check-prefix=PLACED --implicit-check-not=llvm.used < %t.ll
; PLACED: @counter = internal externally_initialized global {{.*}} c"\07\00\00\00" }>, section ".statics"
; PLACED: @plain = internal global i32 0{{$}}
; RUN: %unpoint pass initialize-workgroup-variables %s | FileCheck %s --check-prefix=WORKGROUP
; WORKGROUP: @tile = external global [4 x float], section ".workgroup"
; WORKGROUP: store float 0.0
; WORKGROUP: call void @unpoint.barrier()
; WORKGROUP-NEXT: atomicrmw

@counter = internal global i32 0
@plain = internal global i32 0
@tile = internal global [4 x float] zeroinitializer, section ".workgroup"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]

define void @k() {
  %ticket = atomicrmw add ptr @counter, i32 1 seq_cst
  store i32 %ticket, ptr @plain
  ret void
}

define internal void @start() {
  store volatile i32 7, ptr @counter
  ret void
}
