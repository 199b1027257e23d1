"""Writes a program that is large in one way: `oversized.py SHAPE.EXTENSION SIZE`. Its entry point is `k`."""

import sys
from pathlib import Path


def kernel(body, before=""):
    return f"{before}\nvoid k(unsigned *p) {{\n{body}\n}}\n"


def ir_kernel(body, before=""):
    return f"{before}\ndefine void @k(ptr %p) {{\n{body}\n  ret void\n}}\n"


def each(count, text):
    """`text` once for each number from 1, which is {n}; {m} is the one before."""
    return "".join(text.format(n=n, m=n - 1) for n in range(1, count + 1))


SHAPES = {
    "parentheses.c": lambda n: kernel(f"*p = {'(' * n}1{')' * n};"),
    "ifs.c": lambda n: kernel(each(n, "if (p[{n}]) ") + "*p = 1;"),
    "else_ifs.c": lambda n: kernel(each(n, "if (*p == {n}) p[{n}] = 1; else ") + "*p = 1;"),
    "negations.c": lambda n: kernel(f"*p = {'~' * n}*p;"),
    "choices.c": lambda n: kernel(f"*p = {each(n, '*p == {n} ? 1 : ')}0;"),
    "sum.c": lambda n: kernel(f"unsigned x = *p; *p = x{' ^ x' * n};"),
    "commas.c": lambda n: kernel(f"{'++*p, ' * n}++*p;"),
    "macros.c": lambda n: kernel(f"M{n}", "#define M0\n" + each(n, "#define M{n} M{m} M{m}\n")),
    "macro_arguments.c": lambda n: kernel(f"{'T(' * n};{')' * n}", "#define T(x) x x"),
    "macro_statements.c": lambda n: kernel(f"M{n}", "#define M0 ++*p;\n" + each(n, "#define M{n} M{m} M{m}\n")),
    "includes.c": lambda n: f"#if __INCLUDE_LEVEL__ < {n}\n"
    + "#include __FILE__\n" * 2
    + f"#endif\n/*{' ' * 9000}*/\n",
    "templates.cpp": lambda n: kernel(
        f"*p = T<{n}, void>::v;",
        "template <int N, class X> struct T { enum { v = T<N - 1, X *>::v + T<N - 1, T>::v }; };"
        "template <class X> struct T<0, X> { enum { v = 1 }; };",
    ),
    "designator.c": lambda n: kernel("*p = a[*p];", f"static const int a[] = {{[{n}] = 1}};"),
    "private.c": lambda n: kernel(f"unsigned a[{n}] = {{1, 2}}; a[p[1]] = 3; *p = a[*p];"),
    "loops.c": lambda n: kernel(each(n, "for (int i{n} = 0; i{n} < p[{n}]; ++i{n}) ") + "++*p;"),
    "structs.c": lambda n: kernel(
        f"struct S{n} s = {{0}}; ((char *)&s)[*p] = 1; *p = *(int *)&s;",
        "struct S0 { int x; }; " + each(n, "struct S{n} {{ struct S{m} s; }}; "),
    ),
    "integer.c": lambda n: kernel(f"unsigned _BitInt({n}) *x = (void *)p; x[0] = x[1] * x[2] / x[3] << *p;"),
    "vector.c": lambda n: kernel(
        "V *x = (V *)p; x[0] = x[1] * x[2];", f"typedef int V __attribute__((vector_size(4 * {n})));"
    ),
    "result.c": lambda n: kernel(
        "*p = f(p).a[*p];",
        f"struct S {{ unsigned a[{n}]; }};"
        "struct S f(unsigned *p) { struct S s = *(struct S *)p; s.a[p[1]] = 2; return s; }",
    ),
    "parameter.c": lambda n: f"struct S {{ char a[{n}]; }}; void k(int *p, struct S s) {{ *p = s.a[*p]; }}",
    "parameter.ll": lambda n: f"define void @k(ptr byval([{n} x i8]) %s) {{ ret void }}",
    "regions.c": lambda n: kernel(
        "*t[p[1]] = p[2]; *p = *t[*p];",
        each(n, "static int v{n}; ") + f"static int *const t[] = {{{each(n, '&v{n}, ')}}};",
    ),
    "calls.ll": lambda n: ir_kernel(
        f"  call void @f{n}()",
        "declare void @f0()\n" + each(n, "define void @f{n}() {{ call void @f{m}() ret void }}\n"),
    ),
    "types.ll": lambda n: ir_kernel(f"  %a = alloca {'[1 x ' * n}i32{']' * n}\n  store ptr %a, ptr %p"),
    "constant.ll": lambda n: ir_kernel(
        f"  store i64 {'sub (i64 1, i64 ' * n}ptrtoint (ptr @g to i64){')' * n}, ptr %p", "@g = global i32 0"
    ),
    "integer.ll": lambda n: ir_kernel(f"  %a = load i{n}, ptr %p\n  %b = mul i{n} %a, %a\n  store i{n} %b, ptr %p"),
}

if __name__ == "__main__":
    path, size = Path(sys.argv[1]), int(sys.argv[2])
    path.write_text(SHAPES[path.name](size))
