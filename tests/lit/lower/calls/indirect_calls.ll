; RUN: %unpoint pass resolve-indirect-calls %s | FileCheck %s

; CHECK: @steps = internal constant [3 x ptr] [ptr @double.address, ptr @negate.address, ptr @other_type.address]
@steps = internal constant [3 x ptr] [ptr @double, ptr @negate, ptr @other_type]
@elsewhere = internal global ptr @never_arrives

define internal i32 @double(i32 %x) { ret i32 1 }
define internal i32 @negate(i32 %x) { ret i32 2 }
define internal i32 @never_arrives(i32 %x) { ret i32 3 }
define internal i32 @other_type(float %x) { ret i32 4 }

; Only what may arrive and has the right type is a candidate. The rest trap.
; CHECK-LABEL: @k(
; CHECK: icmp eq ptr %step, @double.address
; CHECK: icmp eq ptr %step, @negate.address
; CHECK-NOT: icmp
; CHECK-DAG: call i32 @negate(i32 %i)
; CHECK-DAG: call i32 @double(i32 %i)
; CHECK-DAG: call void @unpoint.trap
; CHECK-NOT: call
define i32 @k(i32 %i) {
  %slot = getelementptr inbounds ptr, ptr @steps, i32 %i
  %step = load ptr, ptr %slot
  %result = call i32 %step(i32 %i)
  ret i32 %result
}

; Where nothing else can arrive, the last candidate needs no test.
; CHECK-LABEL: @either(
; CHECK: icmp eq ptr %step, @double.address
; CHECK-NOT: {{icmp|trap}}
; CHECK: ret i32
define i32 @either(i1 %which) {
  %step = select i1 %which, ptr @double, ptr @negate
  %result = call i32 %step(i32 0)
  ret i32 %result
}
