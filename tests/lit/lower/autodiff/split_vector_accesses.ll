; Each lane is loaded and stored by itself.
; RUN: %unpoint pass split-vector-accesses %s | FileCheck %s --implicit-check-not='<2 x float>'

; CHECK: load float, ptr %x, align 8
; CHECK: [[SECOND:%.*]] = load float, ptr {{.*}}, align 4
; CHECK: store float [[SECOND]], ptr %y, align 8
; CHECK: store float 1.0
define void @k(ptr %y, ptr %x) {
  %pair = load <2 x float>, ptr %x, align 8
  %second = extractelement <2 x float> %pair, i32 1
  %result = insertelement <2 x float> <float 0.0, float 1.0>, float %second, i32 0
  store <2 x float> %result, ptr %y, align 8
  ret void
}
