; RUN: %unpoint pass find-dot-products --features dot_products %s | FileCheck %s
; RUN: %unpoint pass find-dot-products %s | FileCheck %s --check-prefix=WITHOUT
; WITHOUT-NOT: dot4

; CHECK: [[DOT:%.*]] = call i32 @unpoint.udot4.{{.*}}(i32 %{{[ab]}}, i32 %{{[ab]}})
; CHECK-NOT: mul
define i32 @k(i32 %a, i32 %b, i32 %sum) {
  %a0s = lshr i32 %a, 0
  %b0s = lshr i32 %b, 0
  %a0 = and i32 %a0s, 255
  %b0 = and i32 %b0s, 255
  %p0 = mul i32 %b0, %a0
  %s0 = add i32 %sum, %p0
  %a1s = lshr i32 %a, 8
  %b1s = lshr i32 %b, 8
  %a1 = and i32 %a1s, 255
  %b1 = and i32 %b1s, 255
  %p1 = mul i32 %a1, %b1
  %s1 = add i32 %s0, %p1
  %a2s = lshr i32 %a, 16
  %b2s = lshr i32 %b, 16
  %a2 = and i32 %a2s, 255
  %b2 = and i32 %b2s, 255
  %p2 = mul i32 %b2, %a2
  %s2 = add i32 %s1, %p2
  %a3s = lshr i32 %a, 24
  %b3s = lshr i32 %b, 24
  %a3 = and i32 %a3s, 255
  %b3 = and i32 %b3s, 255
  %p3 = mul i32 %a3, %b3
  %s3 = add i32 %s2, %p3
  ret i32 %s3
}
