; An undefined function is reported only where the entry point reaches it.
; RUN: %exits 1 %unpoint pass report-unsupported %s 2>&1 | FileCheck %s --implicit-check-not=unreached
; CHECK: error: {{.*}}'missing'

declare void @missing()
declare void @unreached()

define internal void @dead() {
  call void @unreached()
  ret void
}

define void @k() {
  call void @missing()
  ret void
}
