; Constructors run in order of priority, after the locals. Those whose work the kernel cannot see are left out.
; RUN: %unpoint pass call-constructors %s | FileCheck %s --implicit-check-not=global_ctors

@seen = internal global i32 0
@seenByConstructor = internal global i32 0
@unseen = internal global i32 0
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @wholeFile, ptr null },
  { i32, ptr, ptr } { i32 101, ptr @early, ptr null }]

; CHECK-LABEL: define void @k
; CHECK-NEXT: alloca
; CHECK-NEXT: call void [[FIRST:@.*]]()
; CHECK-NEXT: call void [[SECOND:@.*]]()
; CHECK-NEXT: load i32, ptr @seen
; CHECK: define internal void [[FIRST]]()
; CHECK-NEXT: call void @early()
; CHECK: define internal void [[SECOND]]()
; CHECK-NEXT: call void @setSeen()
define void @k() {
  %local = alloca i32
  %value = load i32, ptr @seen
  ret void
}

define internal void @wholeFile() {
  call void @setUnseen()
  call void @setSeen()
  ret void
}

define internal void @setUnseen() {
  store i32 1, ptr @unseen
  ret void
}

define internal void @setSeen() {
  %value = load i32, ptr @seenByConstructor
  store i32 %value, ptr @seen
  ret void
}

define internal void @early() {
  store i32 2, ptr @seenByConstructor
  ret void
}
