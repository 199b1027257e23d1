; No GPU holds a private array of a gigabyte.
; RUN: %exits 1 %unpoint pass check-memory-limits %s 2>&1 | FileCheck %s
; CHECK: error: {{.*}}private memory

define void @k() {
  %huge = alloca [1073741824 x i8]
  store i8 0, ptr %huge
  ret void
}
