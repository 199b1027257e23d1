; RUN: %unpoint pass link-maths %s | FileCheck %s --implicit-check-not=@_Z3cosf

; The library was optimized when it was built, and stays marked so for later clean-ups.
; RUN: %unpoint pass link-maths,drop-assumptions %s | FileCheck %s --check-prefix=MARKED
; MARKED: define internal {{.*}}@_Z3sinf({{.*}} [[ATTRIBUTES:#[0-9]+]]
; MARKED: attributes [[ATTRIBUTES]] = { "unpoint-optimized" }

; CHECK-LABEL: @accurate(
; CHECK-COUNT-2: call float @_Z3sinf(
; CHECK: call float @_Z4cbrtf(
define float @accurate(<2 x float> %x) {
  %sines = call <2 x float> @llvm.sin(<2 x float> %x)
  %sine = extractelement <2 x float> %sines, i32 0
  %root = call float @cbrtf(float %sine)
  ret float %root
}
declare float @cbrtf(float)

; CHECK-LABEL: @fast(
; CHECK: call afn float @unpoint.cos
define float @fast(float %x) {
  %cosine = call afn float @llvm.cos(float %x)
  ret float %cosine
}

; CHECK-LABEL: @exact(
; CHECK: call double @llvm.floor
; CHECK: frem double
define double @exact(double %x) {
  %whole = call double @floor(double %x)
  %rest = call double @fmod(double %x, double %whole)
  ret double %rest
}
declare double @floor(double)
declare double @fmod(double, double)

; CHECK: define internal {{.*}} @_Z3sinf(
