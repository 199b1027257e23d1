; What is compared gets a shield if it may hold a float's bits.
; RUN: %unpoint pass add-shields %s --differentiate forward --of 0 --wrt 0 | FileCheck %s

; CHECK:      [[X:%.*]] = call float @unpoint.shield.compared.float(float %x)
; CHECK-NEXT: fcmp oeq float [[X]], 2.0
; CHECK:      [[BITS:%.*]] = call i32 @unpoint.shield.compared.i32(i32 %bits)
; CHECK:      icmp eq i32 %whole, 2
; CHECK:      [[FIRST:%.*]] = call float @unpoint.shield.first.float(float 0.0
; CHECK-NEXT: @llvm.maxnum.f32(float [[FIRST]], float %x)
define void @k(ptr %p) {
  %x = load float, ptr %p
  %equal = fcmp oeq float %x, 2.0
  %bits = bitcast float %x to i32
  %same = icmp eq i32 %bits, 1073741824
  %whole = fptosi float %x to i32
  %two = icmp eq i32 %whole, 2
  %larger = call float @llvm.maxnum.f32(float 0.0, float %x)
  ret void
}
