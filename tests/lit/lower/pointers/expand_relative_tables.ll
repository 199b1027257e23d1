; A table of distances becomes a table of addresses.
; RUN: %unpoint pass expand-relative-tables %s | FileCheck %s --implicit-check-not='call {{.*}}load.relative'

@one = private constant i32 11
@table = private constant [1 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr @one to i64), i64 ptrtoint (ptr @table to i64)) to i32)]

; CHECK: constant [1 x ptr] [ptr @one]
; CHECK: load ptr
define ptr @k(i32 %offset) {
  %address = call ptr @llvm.load.relative.i32(ptr @table, i32 %offset)
  ret ptr %address
}
