; For reverse mode a loop's test moves to its end, and a value leaves through a phi.
; RUN: %unpoint pass canonicalize-loops %s --differentiate reverse --of 0 --wrt 0 | FileCheck %s

; CHECK: body:
; CHECK: store i32
; CHECK: br i1 %{{.*}}, label %body
; CHECK: phi i32 [ %next, %body ]
define i32 @k(ptr %y, i32 %n) {
start:
  br label %test
test:
  %i = phi i32 [0, %start], [%next, %body]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %end
body:
  store i32 %i, ptr %y
  %next = add i32 %i, 1
  br label %test
end:
  ret i32 %i
}
