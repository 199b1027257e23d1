; RUN: %unpoint pass lower-pointers,simplify,lower-narrow-stores %s | FileCheck %s

@a = external global [0 x i8], section ".buffer"
@b = external global [0 x i8], section ".buffer"
@table = internal constant [2 x ptr] [ptr @a, ptr getelementptr (i8, ptr @b, i64 -4)]

; A pointer in memory is (region << 32) + offset, with a signed offset.
; CHECK: @table = internal constant [4 x i32] [i32 0, i32 1, i32 -4, i32 1]

; CHECK-LABEL: define void @k(
define void @k(i1 %which, i32 %i) {
  ; An index into structs of three words is never turned into bytes and back.
  ; CHECK: [[WORD:%.*]] = mul nsw i32 %i, 3
  ; CHECK: [[FIELD:%.*]] = add i32 [[WORD]], 2
  ; CHECK: @unpoint.load{{.*}}(ptr {{.*}}@a, i32 [[FIELD]])
  %field = getelementptr inbounds {i32, i32, i32}, ptr @a, i32 %i, i32 2
  %value = load i32, ptr %field

  ; An access that may reach two buffers branches.
  ; CHECK: br i1 %which
  ; CHECK-DAG: @unpoint.store{{.*}}(ptr {{.*}}@a, i32 0,
  ; CHECK-DAG: @unpoint.store{{.*}}(ptr {{.*}}@b, i32 0,
  %either = select i1 %which, ptr @a, ptr @b
  store i32 %value, ptr %either

  ; A byte of shared memory is stored in one atomic step, and a zero needs no loop for that.
  ; CHECK: call void @store_part_of_b(i32 1, i32 -65281, i32 1792)
  ; CHECK: @unpoint.atomic_and{{.*}}(ptr {{.*}}@b, i32 2, i32 -256)
  store i8 7, ptr getelementptr (i8, ptr @b, i64 5)
  store i8 0, ptr getelementptr (i8, ptr @b, i64 8)

  ; CHECK: @unpoint.load{{.*}}@table
  %slot = getelementptr inbounds ptr, ptr @table, i32 %i
  %loaded = load ptr, ptr %slot
  store i32 0, ptr %loaded
  ret void
}
