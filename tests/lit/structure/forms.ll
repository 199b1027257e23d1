; A pass names what it needs of its input.
; RUN: %exits 1 %unpoint pass lower-pointers %s 2>&1 | FileCheck %s
; CHECK: error: pass 'lower-pointers' cannot take this module: function 'k' has an indirect call
define void @k(ptr %callee) {
  call void %callee()
  ret void
}
