"""Each single-precision maths function, over random and edge inputs, against the same function in double precision."""

import itertools
import math
import random
import re
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .process import Failure
from .suite import Experiment, Test

SAMPLES, WORKGROUP_SIZE = 16384, 64
SMALLEST_NORMAL, OVERFLOW = 2.0**-126, 2.0**128
MAGNITUDES = [
    0,
    SMALLEST_NORMAL,
    1e-20,
    0.5,
    1 - 2**-24,
    1,
    1 + 2**-23,
    math.pi / 2,
    2,
    3,
    math.pi,
    88.7,
    2**24,
    3.4e38,
]
EDGES = [sign * magnitude for magnitude in [*MAGNITUDES, math.inf] for sign in (1, -1)] + [math.nan]


@dataclass(frozen=True)
class Function:
    name: str
    allowed: float  # in ulp, by the OpenCL C specification
    reference: Callable[..., float]
    arity: int = 1


def standard(allowed: float, names: str, arity: int = 1) -> list[Function]:
    return [Function(name, allowed, getattr(math, name), arity) for name in names.split()]


FUNCTIONS = [
    *standard(2, "cbrt log1p"),
    *standard(3, "exp exp2 expm1 log log2 log10 sqrt"),
    *standard(4, "sin cos asin acos sinh cosh asinh acosh"),
    *standard(5, "tan atan tanh atanh"),
    *standard(16, "erf erfc"),
    *standard(4, "hypot", 2),
    *standard(6, "atan2", 2),
    *standard(16, "pow", 2),
    Function("exp10", 3, lambda x: math.pow(10, x)),
    Function("tgamma", 16, math.gamma),
]


def single(number: float) -> float:
    return float(struct.unpack("<f", struct.pack("<f", number))[0])


def inputs(function: Function) -> list[tuple[float, ...]]:
    generator = random.Random(function.name)

    def draw() -> float:
        exponent = generator.uniform(*generator.choice([(-126, 127.99), (-12, 0), (-2, 3), (0, 7)]))
        return generator.choice([1, -1]) * 2**exponent

    rows = list(itertools.product(EDGES, repeat=function.arity))
    rows += [tuple(draw() for _ in range(function.arity)) for _ in range(SAMPLES - len(rows))]
    return [tuple(map(single, row)) for row in rows]


def error_in_ulp(function: Function, row: tuple[float, ...], got: float) -> float:
    try:
        want = function.reference(*row)
    except (ValueError, OverflowError):  # outside the domain, at a pole, or too large
        return math.inf if math.isfinite(got) else 0
    if math.isnan(want) or math.isnan(got):
        return 0 if math.isnan(want) and math.isnan(got) else math.inf
    if abs(want) < SMALLEST_NORMAL and abs(got) <= SMALLEST_NORMAL:  # may be flushed
        return 0
    got, want = (max(-OVERFLOW, min(number, OVERFLOW)) for number in (got, want))
    return abs(got - want) / 2.0 ** (math.frexp(max(abs(want), SMALLEST_NORMAL))[1] - 24)


def judge(function: Function, rows: list[tuple[float, ...]], buffers: list[bytes]) -> None:
    results = struct.unpack(f"<{len(rows)}f", buffers[0])
    errors = [(error_in_ulp(function, row, got), row, got) for row, got in zip(rows, results, strict=True)]
    error, row, got = max(errors, key=lambda entry: entry[0])
    print(f"{function.name}: {error:.2f} ulp of {function.allowed} allowed")
    if error > function.allowed:
        raise Failure(f"WRONG: {function.name}{row} is {got}, which is {error:.1f} ulp off")


def prepare(function: Function, folder: Path) -> Experiment:
    arguments = ", ".join(f"in[{function.arity} * i + {index}]" for index in range(function.arity))
    source = folder / "maths.c"
    source.write_text(f"""#define _GNU_SOURCE
#include <math.h>
unsigned unpoint_global_id(unsigned);
void k(float *out, const float *in) {{
  unsigned i = unpoint_global_id(0);
  out[i] = {function.name}f({arguments});
}}
""")
    rows = inputs(function)
    data = b"".join(struct.pack(f"<{function.arity}f", *row) for row in rows)
    groups = (SAMPLES // WORKGROUP_SIZE, 1, 1)
    buffers = [bytes(4 * SAMPLES), data]
    return Experiment(source, "k", (WORKGROUP_SIZE, 1, 1), groups, buffers, partial(judge, function, rows))


def tests(items: Sequence[str]) -> list[Test]:
    chosen = [function for function in FUNCTIONS if re.fullmatch("|".join(items) or ".*", function.name)]
    return [Test(function.name, partial(prepare, function)) for function in chosen]
