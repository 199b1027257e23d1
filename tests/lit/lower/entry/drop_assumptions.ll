; RUN: %unpoint pass drop-assumptions %s | FileCheck %s --implicit-check-not=byval --implicit-check-not='call void @llvm.assume'

; CHECK: define i32 @k(ptr %pair, i1 %holds) {
; CHECK-NEXT: [[COPY:%.*]] = alloca { i32, i32 }
; CHECK-NEXT: call void @llvm.memcpy{{.*}}(ptr align 8 [[COPY]], ptr %pair, i64 8,
; CHECK-NEXT: load i32, ptr [[COPY]], align 4{{$}}
define i32 @k(ptr byval({ i32, i32 }) %pair, i1 %holds) memory(argmem: read) {
  call void @llvm.assume(i1 %holds)
  %first = load i32, ptr %pair, !invariant.load !{}
  ret i32 %first
}
