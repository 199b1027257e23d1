; Each half of the word is converted exactly, and only their sum rounds.
; RUN: %unpoint pass convert-in-halves %s | FileCheck %s --implicit-check-not='uitofp i32 %word'

; CHECK-COUNT-2: itofp {{.*}}to float
; CHECK: fadd float
define float @k(i32 %word) {
  %number = uitofp i32 %word to float
  ret float %number
}
