; A table of distances, as `clang -O2 -fPIC` makes of a table of strings.
; RUN: %unpoint run %s --entry k --threads 1 --arg out=zeros:4 --arg which=0 | FileCheck %s -DVALUE=11
; RUN: %unpoint run %s --entry k --threads 1 --arg out=zeros:4 --arg which=1 -O0 | FileCheck %s -DVALUE=33
; CHECK: = [[VALUE]]
@one = private constant i32 11
@two = private constant [2 x i32] [i32 22, i32 33]
@table = private constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr @one to i64), i64 ptrtoint (ptr @table to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr getelementptr (i8, ptr @two, i64 4) to i64), i64 ptrtoint (ptr @table to i64)) to i32)]

define void @k(ptr %out, i32 %which) {
  %offset = shl i32 %which, 2
  %address = call ptr @llvm.load.relative.i32(ptr @table, i32 %offset)
  %value = load i32, ptr %address
  store i32 %value, ptr %out
  ret void
}
