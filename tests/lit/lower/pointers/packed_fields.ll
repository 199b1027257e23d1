; An access loses its claim of alignment if it may reach a variable with a misaligned field.
; RUN: %unpoint pass allow-for-packed-fields %s | FileCheck %s

@ordinary = internal global { i8, i32 } zeroinitializer
@packedButAligned = internal global <{ i32, i16, i8, i8 }> zeroinitializer
@packed = internal global <{ i8, i32 }> zeroinitializer
@laterElements = internal global [2 x <{ i32, i8 }>] zeroinitializer

; CHECK-LABEL: define void @k
; CHECK: store i32 1, ptr @ordinary, align 4
; CHECK: store i32 2, ptr @packedButAligned, align 4
; CHECK: store i32 3, ptr %either, align 1
; CHECK: store i32 4, ptr %element, align 1
; CHECK: store atomic i32 5, ptr @packed monotonic, align 4
define void @k(i1 %choice, i32 %index) {
  store i32 1, ptr @ordinary, align 4
  store i32 2, ptr @packedButAligned, align 4
  %field = getelementptr i8, ptr @packed, i32 1
  %either = select i1 %choice, ptr @ordinary, ptr %field
  store i32 3, ptr %either, align 4
  %element = getelementptr <{ i32, i8 }>, ptr @laterElements, i32 %index
  store i32 4, ptr %element, align 4
  store atomic i32 5, ptr @packed monotonic, align 4
  %value = call i32 @read(ptr %field)
  ret void
}

; CHECK-LABEL: define internal i32 @read
; CHECK: load i32, ptr %pointer, align 1
define internal i32 @read(ptr %pointer) {
  %value = load i32, ptr %pointer, align 4
  ret i32 %value
}
