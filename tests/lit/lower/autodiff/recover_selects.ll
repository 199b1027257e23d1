; A blend under the mask of a condition is a select.
; RUN: %unpoint pass recover-selects %s | FileCheck %s

; CHECK-LABEL: define i32 @k(
; CHECK-NEXT: select i1 %which, i32 %a, i32 %b
; CHECK-NEXT: ret i32
define i32 @k(i1 %which, i32 %a, i32 %b) {
  %mask = sext i1 %which to i32
  %rest = xor i32 %mask, -1
  %first = and i32 %a, %mask
  %second = and i32 %b, %rest
  %blend = or i32 %first, %second
  ret i32 %blend
}
