; RUN: %unpoint pass number-few-values %s | FileCheck %s

; CHECK: @chosen = internal global i32 0
; CHECK: @any = internal global i64 0
; CHECK: @escapes = internal global i64 0
@chosen = internal global ptr @detect, section ".statics"
@any = internal global i64 0, section ".statics"
@escapes = internal global i64 0, section ".statics"

declare void @detect()
declare void @fast()
declare void @slow()

define void @k(i1 %has, i64 %number, ptr %out) {
  ; CHECK: store atomic i32 {{%.*}}, ptr @chosen release
  %best = select i1 %has, ptr @fast, ptr @slow
  store atomic ptr %best, ptr @chosen release, align 8
  ; CHECK: load atomic i32, ptr @chosen acquire
  ; CHECK: select i1 {{%.*}}, ptr @fast, ptr @detect
  %now = load atomic ptr, ptr @chosen acquire, align 8
  store ptr %now, ptr %out

  store atomic i64 %number, ptr @any monotonic, align 8
  store atomic i64 1, ptr @escapes monotonic, align 8
  store ptr @escapes, ptr %out
  ret void
}
