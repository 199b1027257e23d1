// A remainder takes the dividend's sign, and neither a zero divisor nor overflow stops the kernel.
// RUN: %python -c "import array, sys; sys.stdout.buffer.write(array.array('i', [-7, 2, 7, -2, -7, -2, 1, 0, -2**31, -1]))" > %t.in
// RUN: %unpoint run %s --workgroup-size 1 --threads 5 --arg pairs=%t.in --arg out=zeros:40 --save out=%t.out
// RUN: %python -c "import array, sys; print(*array.array('i', open(sys.argv[1], 'rb').read()))" %t.out | FileCheck %s
// CHECK: {{^}}-1 1 -1 {{-?[0-9]+ -?[0-9]+}} -3 -3 3
kernel void divide(global const int *pairs, global int *out) {
  size_t i = get_global_id(0);
  out[i] = pairs[2 * i] % pairs[2 * i + 1];
  out[5 + i] = pairs[2 * i] / pairs[2 * i + 1];
}
