"""C programs of any size, each of which grows in one direction. All define the kernel `k`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

KERNEL = "void k(unsigned *out, unsigned *in) {\n  unsigned x = in[unpoint_global_id(0)];"
END = "  out[unpoint_global_id(0)] = x;\n}"


def selects(count: int) -> Iterator[str]:
    yield KERNEL
    yield "  unsigned own[16] = {0}, *p = out, *q = own;"
    for n in range(count):
        yield f"  p = x & {1 << n % 7} ? q : in + {n % 50};"
        yield f"  if (*p > {n}) {{ q = x & 256 ? own + (x & 15) : out + {n % 30}; *q += x; }} else x ^= *q + {n};"
        yield "  x = x * 3 + *p;"
    yield END


def branches(count: int) -> Iterator[str]:
    yield KERNEL
    for n in range(count):
        yield f"  if (in[{n}] > x) out[{n}] = x; else x += in[x & 63] ^ {n};"
        if n % 4 == 0:
            yield f"  if (x == {n}) return;"
    yield END


def variables(count: int) -> Iterator[str]:
    yield KERNEL
    for n in range(count):
        yield f"  unsigned v{n} = x, *p{n} = in + {n % 50};"
        yield f"  if (*p{n} > x) {{ out[{n}] = x; v{n} = in[x & 63]; p{n} = out + (x & 7); }}"
        yield f"  x += v{n} * *p{n};"
    yield END


def loops(count: int) -> Iterator[str]:
    yield KERNEL
    for n in range(count):
        yield f"  for (unsigned long i = 0; i < in[{n}]; i++) out[i] += x = x * 5 + in[i];"
    yield END


def functions(count: int) -> Iterator[str]:
    """The kernel calls them all."""
    for n in range(count):
        yield f"static unsigned f{n}(unsigned *p, unsigned x) {{"
        yield f"  if (x & {1 << n % 9}) p[x & 7] += {n};\n  return x * {2 * n + 3} + p[{n % 8}];\n}}"
    yield KERNEL
    yield from (f"  x = f{n}({'out' if n % 2 else 'in'}, x);" for n in range(count))
    yield END


def call_chain(count: int) -> Iterator[str]:
    """Each calls the one before."""
    yield "static unsigned f0(unsigned *p, unsigned x) { return *p + x; }"
    for n in range(1, count + 1):
        yield f"static unsigned f{n}(unsigned *p, unsigned x) {{"
        yield f"  if (x & {1 << n % 9}) p[x & 7] += {n};\n  return f{n - 1}(p + 1, x * {2 * n + 3}) ^ *p;\n}}"
    yield KERNEL
    yield f"  x = f{count}(out, x);"
    yield END


def kept_functions(count: int) -> Iterator[str]:
    """A tree of calls, none of which is inlined."""
    for n in reversed(range(count)):
        calls = "".join(f"  x = f{child}(p, x);\n" for child in (2 * n + 1, 2 * n + 2) if child < count)
        yield f"__attribute__((noinline)) static unsigned f{n}(unsigned *p, unsigned x) {{"
        yield f"  if (x & {1 << n % 9}) p[x & 7] += {n};\n{calls}  return x * {2 * n + 3} + p[{n % 8}];\n}}"
    yield KERNEL
    yield "  x = f0(out, x);"
    yield END


def regions(count: int) -> Iterator[str]:
    """Locals and statics that are indexed at run time, so that each stays in memory."""
    yield from (f"static unsigned s{n}[2] = {{{n}, 1}};" for n in range(count))
    yield KERNEL
    for n in range(count):
        yield f"  unsigned a{n}[2] = {{x, {n}}}, *p{n} = x & 4 ? a{n} : s{n};"
        yield f"  p{n}[x & 1] += x;\n  x += a{n}[x >> 1 & 1] * s{n}[x >> 3 & 1];"
    yield END


def nested_branches(count: int) -> Iterator[str]:
    yield KERNEL
    yield from (f"if (in[{n}] > x) {{ x = x * 3 + in[x & 63]; out[{n}] = x;" for n in range(count))
    yield from (f"x += out[x & 7]; }} else x ^= in[{n} + (x & 3)];" for n in range(count))
    yield END


def else_ifs(count: int) -> Iterator[str]:
    yield KERNEL
    yield from (f"  if (x == {n * 7}) x = in[{n % 50}] + {n}; else" for n in range(count))
    yield "  x = 0;"
    yield END


def cases(count: int) -> Iterator[str]:
    yield KERNEL
    yield "  switch (x) {"
    yield from (f"  case {n * 3}: x = x * {n} + in[{n % 50}]; out[{n}] = x; break;" for n in range(count))
    yield "  }"
    yield END


def function_pointers(count: int) -> Iterator[str]:
    yield from (
        f"static unsigned f{n}(unsigned *p, unsigned x) {{ return x * {2 * n + 3} + p[{n % 8}]; }}"
        for n in range(count)
    )
    yield f"static unsigned (*const table[])(unsigned *, unsigned) = {{{', '.join(f'f{n}' for n in range(count))}}};"
    yield KERNEL
    yield f"  x = table[x % {count}](in, x);"
    yield END


def nested_loops(count: int) -> Iterator[str]:
    yield KERNEL
    yield from (f"for (unsigned i{n} = 0; i{n} < in[{n}]; i{n}++) {{ x = x * 3 + in[i{n}];" for n in range(count))
    yield from (f"out[{n}] = x; }}" for n in range(count))
    yield END


def table(count: int) -> Iterator[str]:
    yield "static const unsigned table[] = {"
    yield from (f"{n * 2654435761 % 2**32}u," for n in range(count))
    yield "};"
    yield KERNEL
    yield f"  x = table[x % {count}];"
    yield END


@dataclass(frozen=True)
class Generator:
    lines: Callable[[int], Iterator[str]]
    small: int  # the smaller of the two sizes that are compared

    @property
    def name(self) -> str:
        return self.lines.__name__.replace("_", "-")

    def program(self, size: int) -> str:
        return "\n".join(["unsigned unpoint_global_id(unsigned);", *self.lines(size), ""])


GENERATORS = [
    Generator(selects, 120),
    Generator(branches, 200),
    Generator(variables, 150),
    Generator(loops, 100),
    Generator(functions, 200),
    Generator(call_chain, 200),
    Generator(kept_functions, 200),
    Generator(regions, 100),
    Generator(nested_branches, 150),
    Generator(else_ifs, 1100),
    Generator(cases, 1600),
    Generator(function_pointers, 300),
    Generator(nested_loops, 5),  # WGSL allows 60
    Generator(table, 100_000),
]
