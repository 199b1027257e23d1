"""A seeded generator of smooth C kernels. Every statement keeps these rules on its own, so any can be left out:

1. Every number is between -1 and 1, so every operation is far from its poles.
2. `p` points to four numbers that the invocation may change, and `c` to four that it may read.
3. Expressions have no side effects, and no pointer leaves a function.
4. Loops are counted, and each jump back burns fuel. A program runs a few hundred statements at most.
5. All invocations reach each barrier and subgroup operation, and read another's numbers only between two barriers.
"""

from collections.abc import Callable, Sequence, Set
from dataclasses import replace
from pathlib import Path
from random import Random

from harness.process import Failure
from harness.suite import Setting

from . import case
from .arguments import Argument, in_place, of, updated, wrt
from .on_cpu import KERNELS

THREADS, INPUTS, ITEMS = 8, 12, 3
TAPES = (16384, 131072, 524288)
FEATURES = [
    *["arrays", "records", "vectors", "statics", "pointers", "tables", "order", "copies", "bits", "maths", "kinks"],
    *["branches", "switch", "loops", "exits", "goto", "calls", "recursion", "function_pointers"],
    *["state", "items", "output", "barriers", "subgroups", "atomics", "slopes"],
]
# A feature, and text in which each word after a $ is replaced by a new choice of that kind.
Rules = Sequence[tuple[str, str]]

INTEGERS: Rules = [
    *[("", text) for text in ("i", "j", "(i + j)", "(j >> 1)", "$digit", "(i * $digit + $digit)")],
    ("order", "order[$integer & 3]"),
    ("records", "r[$integer & 1].key"),
    ("items", f"items[$integer % {ITEMS}].key"),
]
PLACES: Rules = [
    *[("", text) for text in "uvw"],
    *[("arrays", "a[$integer & 7]")] * 2,
    ("records", "r[$integer & 1].weight"),
    ("records", "r[$integer & 1].parts[$integer & 3]"),
    ("statics", "remembered[$integer & 3]"),
    ("pointers", "p[$integer & 3]"),
    ("calls", "p[$integer & 3]"),
    ("tables", "table[$integer & 1][$integer & 3]"),
    ("state", "state[$integer & 3]"),
    ("output", "y[$integer & 3]"),
]
LEAVES: Rules = [
    *[("", "$place")] * 5,
    *[("", "c[$integer & 3]")] * 2,
    ("", "$constant"),
    ("inputs", f"x[$integer % {INPUTS}]"),
    ("vectors", "lanes[$integer & 3]"),
    ("items", f"items[$integer % {ITEMS}].parts[$integer & 3]"),
]
NUMBERS: Rules = [
    *[("", text) for text in ("(($number + $number) / 2)", "(($number - $number) / 2)", "($number * $number)")] * 2,
    *[("", text) for text in ("($number / (2 + $number))", "(-($number))", "squashed($number + $number)")],
    *[("maths", text) for text in ("sin(2 * $number)", "tanh($number - $number)", "(exp($number) / 3)")],
    *[("maths", text) for text in ("log(R(1.6) + $number)", "(sqrt(2 + $number) - 1)", "atan2($number, 2 + $number)")],
    *[("maths", text) for text in ("(pow(2 + $number, $number) / 3)", "(fma($number, $number, $number) / 2)")],
    *[("kinks", text) for text in ("fmin($number, $shifted)", "fmax($number, $constant)", "fabs($shifted)")],
    ("branches", "($condition ? $number : $number)"),
    ("slopes", "UNPOINT_STOP_GRADIENT($number)"),
    ("slopes", "UNPOINT_WITH_DERIVATIVE(staircase, bump, $number)"),
]
CONDITIONS: Rules = [
    ("", "$leaf < $constant / 2"),
    ("", "($integer & 1)"),
    ("", "$integer % 3 == 1"),
    ("", "($leaf > $constant && $integer % 4 != 0)"),
]
WRITABLE: Rules = [
    ("", "p"),
    *[("", "(a + $integer % 5)")] * 2,
    ("records", "r[$integer & 1].parts"),
    ("statics", "remembered"),
    ("tables", "table[$integer & 1]"),
    ("state", "state"),
    ("output", "y"),
]
READABLE: Rules = [
    *[("", "$writable")] * 2,
    ("", "c"),
    ("", "(constants + ($integer & 1))"),
    ("inputs", f"(x + $integer % {INPUTS - 3})"),
    ("items", f"items[$integer % {ITEMS}].parts"),
]
SIMPLE: Rules = [
    *[("", "$place = $number;")] * 4,
    *[("", "{ real *at = &$place; *at = (*at + $number) / 2; }")] * 3,
    *[("", "trace += $place;")] * 2,
    ("", "j = $integer + ($condition);"),
    ("arrays", "{ real *one = &$place, *other = &$place, old = *one; *one = *other; *other = old; }"),
    ("order", "for (unsigned k = 0; k < 4; k++) order[k] = ($integer + k * j) & 3;"),
    ("records", "r[$integer & 1] = r[$integer & 1];"),
    ("items", f"r[$integer & 1] = items[$integer % {ITEMS}], trace += r[0].weight;"),
    ("vectors", "lanes = (lanes.yzwx * $number + *(const real4 *)$readable) / 2;"),
    ("vectors", "lanes[$integer & 3] = $number;"),
    ("vectors", "*(real4 *)$writable = lanes * lanes.wxxy;"),
    ("pointers", "p = $writable;"),
    ("pointers", "c = $readable;"),
    ("tables", "table[$integer & 1] = $writable;"),
    ("copies", "memmove($writable, $readable, $count * sizeof(real));"),
    ("copies", "memmove($writable, $readable, $integer % 5 * sizeof(real));"),
    ("copies", "memset($writable, 0, $count * sizeof(real));"),
    ("bits", "*(any_bits *)&$place = ((const any_bits *)$readable)[$integer & 3];"),
    ("bits", "{ Word one = {$number}, other = {.bits = one.bits}; $place = other.number; }"),
    ("atomics", "__atomic_fetch_add(&totals[$integer & 1], $number, __ATOMIC_RELAXED);"),
]
TOGETHER: Rules = [
    (
        "barriers",
        "memcpy(shared[LOCAL_ID], $readable, sizeof *shared); unpoint_barrier();"
        " $place = (shared[$integer & 3][$integer & 3] + $number * shared[LOCAL_ID ^ 1][0]) / 2; unpoint_barrier();",
    ),
    ("subgroups", "{ const real sum = unpoint_subgroup_reduce(add, $number); $place = sum / 4; }"),
    ("subgroups", "{ const real got = unpoint_subgroup_shuffle($number, $integer); $place = got; }"),
]
GRAMMAR = {"integer": INTEGERS, "place": PLACES, "leaf": LEAVES, "number": NUMBERS, "condition": CONDITIONS}
# Copies of one number would meet exactly at a kink, where there is no derivative.
GRAMMAR |= {"writable": WRITABLE, "readable": READABLE, "shifted": [("", "(($number + $constant) / 2)")]}
# These name parameters of the kernel.
IN_KERNEL_ONLY = {"inputs", "state", "items", "output", "atomics", "barriers", "subgroups"}
RESULTS = ["u + v * w + trace", "a[j & 7] + p[0] + c[1]", "r[j & 1].parts[i & 3] + lanes.y", "remembered[j & 3] + v"]


class Program:
    def __init__(self, seed: int, omitted: Set[int] = frozenset()) -> None:
        self.random, self.omitted = Random(seed), omitted
        density = self.random.uniform(0.25, 0.6)
        self.features = {"", "inputs"} | {feature for feature in FEATURES if self.random.random() < density}
        self.statement_count = 0
        self.functions: list[str] = []
        self.in_kernel = False
        for _ in range(self.random.randint(1, 2) if self.has("calls") or self.has("function_pointers") else 0):
            self.add_function()
        self.in_kernel = True
        self.text = self.whole(self.block(self.random.randint(4, 7), turns=1, is_uniform=True))

    def has(self, feature: str) -> bool:
        return feature in self.features and (self.in_kernel or feature not in IN_KERNEL_ONLY)

    def choose(self, rules: Rules, depth: int = 0) -> str:
        return self.expand(self.random.choice([text for feature, text in rules if self.has(feature)]), depth)

    def expand(self, text: str, depth: int = 0) -> str:
        start, *parts = text.split("$")
        for part in parts:
            kind = part[: len(part) - len(part.lstrip("abcdefghijklmnopqrstuvwxyz"))]
            start += self.make(kind, depth + 1) + part[len(kind) :]
        return start

    def make(self, kind: str, depth: int) -> str:
        if kind == "constant":
            return f"R({self.random.uniform(-0.9, 0.9):.4f})"
        if kind in ("digit", "count"):
            return f"{self.random.randint(1, 4 if kind == 'count' else 9)}u"
        if kind == "number" and self.random.random() < 0.45 * (depth - 1):
            kind = "leaf"
        return self.choose(GRAMMAR[kind], depth)

    def block(self, length: int, turns: int, is_uniform: bool = False, in_loop: bool = False) -> str:
        """`turns` is how often it may run."""
        return "".join(self.statement(turns, is_uniform, in_loop) for _ in range(length))

    def statement(self, turns: int, is_uniform: bool, in_loop: bool) -> str:
        def inner(times: int, in_loop: bool = in_loop) -> str:
            # Counting a branch as more than one turn ends the nesting.
            return self.block(self.random.randint(1, 2), turns * times, in_loop=in_loop)

        is_cheap = turns <= 6
        choices: list[tuple[bool, float, Callable[[], str]]] = [
            (True, 6, lambda: self.choose(SIMPLE)),
            (is_uniform and (self.has("barriers") or self.has("subgroups")), 2, lambda: self.choose(TOGETHER)),
            (is_cheap and self.has("branches"), 1.5, lambda: self.branch(inner)),
            (is_cheap and self.has("switch"), 0.5, lambda: self.switch(inner)),
            (is_cheap and self.has("loops"), 2.5, lambda: self.loop(turns, is_uniform)),
            (is_cheap and self.has("goto"), 0.7, lambda: self.jumps(inner)),
            (in_loop and self.has("exits"), 1, lambda: self.leave(self.random.choice(["break", "continue"]))),
            (self.may_return(), 0.3, lambda: self.leave("goto end" if self.in_kernel else "return v")),
            (turns <= 4 and bool(self.functions), 1.5, self.call),
        ]
        makers, weights = zip(*[(make, weight) for allowed, weight, make in choices if allowed], strict=True)
        return self.removable(self.random.choices(makers, weights)[0]())

    def removable(self, statement: str) -> str:
        """Numbers a statement. Leaving one out does not change what is drawn for the others."""
        self.statement_count += 1
        return "" if self.statement_count in self.omitted else f"{statement}\n"

    def may_return(self) -> bool:
        return self.has("exits") and not self.has("barriers") and not self.has("subgroups")

    def leave(self, how: str) -> str:
        return self.expand(f"if ($condition) {how};")

    def branch(self, inner: Callable[[int], str]) -> str:
        return self.expand("if ($condition) {\n") + inner(2) + "} else {\n" + inner(3) + "}"

    def switch(self, inner: Callable[[int], str]) -> str:
        arms = [f"{label}:;\n{inner(7)}" for label in ("case 0", "case 2", "default")]
        return self.expand("switch ($integer & 3) {\n") + f"{arms[0]}{arms[1]}break;\n{arms[2]}}}"

    def loop(self, turns: int, is_uniform: bool) -> str:
        is_uniform &= self.random.random() < 0.5
        bound = self.random.choice(["3", "n"] if is_uniform else ["3", "$integer % 4", "i % 2 + 1 + (j & 1)"])
        body = self.block(self.random.randint(1, 3), turns * 3, is_uniform, in_loop=not is_uniform)
        if not is_uniform and self.random.random() < 0.3:
            return "{ unsigned k = 0; do {\n" + body + self.expand("j++; } while (++k < 3 && $condition); }")
        return self.expand(f"for (unsigned k = 0, end = {bound}; k < end; k++, j++) {{\n") + body + "}"

    def jumps(self, inner: Callable[[int], str]) -> str:
        """A cycle with two entries."""
        first, second = inner(3), inner(3)
        top, middle = (f"{name}{self.statement_count}" for name in ("top", "middle"))
        back = self.expand(f"if (fuel && $condition) {{ fuel--; goto {top}; }}")
        return self.leave(f"goto {middle}") + f"\n{top}:;\n{first}{middle}:;\n{second}{back}"

    def call(self) -> str:
        names = [f"f{n}" for n in range(len(self.functions))]
        callee = self.random.choice(names)
        if self.has("function_pointers") and len(names) > 1:
            callee = f"((Function *[]){{{', '.join(names)}}})[$integer & 1]"
        return self.expand(
            f"{{ const real got = {callee}($number, $writable, $readable, $integer, 2); $place = got; }}"
        )

    def add_function(self) -> None:
        name = f"f{len(self.functions)}"
        body = self.block(self.random.randint(1, 2), turns=3)
        if self.has("recursion"):
            again = f"if (depth) {{ const real got = {name}($number, $writable, $readable, j, depth - 1); v = got; }}"
            body += self.removable(self.expand(again))
        body += self.block(self.random.randint(1, 2), turns=3)
        head = f"{self.random.choice(['', 'NOINLINE '])}static real {name}"
        parameters = "(real u, real *p, const real *c, unsigned i, unsigned depth)"
        self.functions.append(f"{head}{parameters} {{\nLOCALS;\n{body}return squashed({RESULTS[0]});\n}}\n")

    def whole(self, body: str) -> str:
        parameters = "real *y, const real *x, real *state, const Record *items, real *totals, unsigned n"
        lines = [
            '#include "generated.h"',
            *self.functions,
            f"UNPOINT_SUBGROUP_SIZE(4) void k({parameters}) {{",
            "real u = x[ID], own[4] = {x[11 - ID], x[0], R(0.5), u}, *p = own; const real *c = x + ID;",
            "unsigned i = ID; y += 4 * ID; LOCALS; memcpy(remembered, c, 4 * sizeof *c);",
            "state += 4 * ID;" if self.has("state") else "",
            "memcpy(y, own, sizeof own);" if self.has("output") else "",
            f"{body}end:;",
            f"const real results[] = {{{', '.join(RESULTS)}}};",
            f"for (int k = 0; k < 4; k++) y[k] {'+=' if self.has('output') else '='} results[k];",
            "}\n",
        ]
        return "\n".join(filter(None, lines))

    def arguments(self) -> list[Argument]:
        optional = {"state": in_place(4 * THREADS), "items": wrt(ITEMS, "fIffff"), "atomics": updated(2)}
        return [of(4 * THREADS), wrt(INPUTS), *(optional[name] if self.has(name) else None for name in optional), 3]


def run_with_enough_tape(one: case.Case, mode: str, setting: Setting, folder: Path) -> None:
    """A full tape traps, as it should. A large one from the start would be too much for SwiftShader's stack."""
    for tape in TAPES:
        try:
            return case.run(replace(one, flags=[*one.flags, f"--tape={tape}"]), mode, setting, folder)
        except Failure as failure:
            if "raise --tape" not in str(failure) or tape == TAPES[-1]:
                raise


def run(seed: int, modes: Sequence[str], setting: Setting, folder: Path, omitted: Set[int] = frozenset()) -> None:
    program = Program(seed, omitted)
    source = folder / "program.c"
    source.write_text(program.text)
    one = case.Case(source, "k", program.arguments(), flags=["-w", f"-I{KERNELS}"])
    for mode in modes:
        try:
            run_with_enough_tape(one, mode, setting, folder)
        except Failure as failure:
            raise Failure(f"{failure} ({mode} mode)") from None
