; Dead and repeated code goes, and no intrinsic comes in place of the select.
; RUN: %unpoint pass tidy %s | FileCheck %s

; CHECK-LABEL: define i32 @k(
; CHECK-NEXT: %sum = add i32 %a, %b
; CHECK-NEXT: %less = icmp ult i32 %sum, %b
; CHECK-NEXT: select i1 %less, i32 %sum, i32 %b
define i32 @k(i32 %a, i32 %b) {
  %dead = mul i32 %a, %b
  %sum = add i32 %a, %b
  %again = add i32 %a, %b
  %less = icmp ult i32 %sum, %b
  %least = select i1 %less, i32 %again, i32 %b
  ret i32 %least
}
