; The kind of a pointer that reaches one kind of memory is a constant.
; RUN: %unpoint pass expand-storage-kinds %s | FileCheck %s

@y = external global [0 x i8], section ".buffer"

declare i32 @unpoint_storage_kind(ptr)

; CHECK-LABEL: define i32 @k(
; CHECK: ret i32 {{[0-9]}}
define i32 @k(i32 %i) {
  %at = getelementptr i32, ptr @y, i32 %i
  %kind = call i32 @unpoint_storage_kind(ptr %at)
  ret i32 %kind
}
