; A maths function of a vector becomes one call for each lane.
; RUN: %unpoint pass split-maths %s | FileCheck %s --implicit-check-not='call <2 x float>'

; CHECK-COUNT-2: call float @{{.*}}sin
define <2 x float> @k(<2 x float> %angles) {
  %sines = call <2 x float> @llvm.sin.v2f32(<2 x float> %angles)
  ret <2 x float> %sines
}
