; RUN: %unpoint pass choose-wide-atomics %s | FileCheck %s --check-prefixes=CHECK,PLAIN
; RUN: %unpoint pass choose-wide-atomics --features int64,atomics64 %s | FileCheck %s --check-prefixes=CHECK,NATIVE

@table = external global [0 x i8], section ".buffer"
@sum = external global [0 x i8], section ".buffer"
@tickets = external global [0 x i8], section ".buffer"
@shared = external global [8 x i8], section ".workgroup"

define void @k() {
  ; Nobody writes it.
  ; CHECK: load i64, ptr @table
  %limit = load atomic i64, ptr @table monotonic, align 8

  ; PLAIN-NEXT: atomicrmw add ptr @sum, i64 %limit syncscope("unpoint.halves")
  ; NATIVE-NEXT: atomicrmw add ptr @sum, i64 %limit monotonic
  atomicrmw add ptr @sum, i64 %limit monotonic

  ; PLAIN: atomicrmw xchg ptr {{.*}}, i32 1 seq_cst
  ; PLAIN: load atomic i32, ptr @tickets
  ; NATIVE-NEXT: atomicrmw add ptr @tickets, i64 1
  %ticket = atomicrmw add ptr @tickets, i64 1 monotonic

  ; The device's own serve only buffers.
  ; CHECK: atomicrmw xchg ptr {{.*}}, i32 1 seq_cst
  ; CHECK: load atomic i32, ptr @shared
  atomicrmw umax ptr @shared, i64 %ticket monotonic
  ret void
}
