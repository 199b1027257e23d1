; A constructor runs before all that the entry point has so far.
; RUN: %unpoint pass call-library-constructors %s | FileCheck %s --implicit-check-not=llvm.global_ctors

@state = internal global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]

; CHECK-LABEL: define i32 @k(
; CHECK: call void @start()
; CHECK: load i32, ptr @state
define i32 @k() {
  %value = load i32, ptr @state
  ret i32 %value
}

define internal void @start() {
  store i32 7, ptr @state
  ret void
}
