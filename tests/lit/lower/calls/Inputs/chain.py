"""Prints a chain of C functions, each of which calls the next twice with its pointers swapped."""

import sys

length = int(sys.argv[1])
print("static void f0(int *a, int *b) { *a = *a * 3 + *b; }")
for n in range(1, length):
    print(f"static void f{n}(int *a, int *b) {{ f{n - 1}(a, b); f{n - 1}(b, a); }}")
print(f"void k(int *x, int *y) {{ f{length - 1}(x, y); }}")
