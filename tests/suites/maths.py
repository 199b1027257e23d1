"""Sweeps each maths function over random and edge inputs, against a reference of higher precision.

A test named `sin` is OpenCL's function on `float`. One named `half/sin` or `rust/sin` is a row of `VARIANTS`.
"""

import itertools
import math
import random
import re
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness.process import Failure, require
from harness.suite import Experiment, Test

from .maths_functions import COMPLEX_FUNCTIONS, FUNCTIONS, NEXT_FLOAT, ROUNDED, Function

WORKGROUP_SIZE = 64
INTEGERS = [0, 1, -1, 2, -2, 3, -3, 127, -128]
Row = tuple[float, ...]


@dataclass(frozen=True)
class Format:
    name: str
    code: str  # for `struct`
    digits: int
    max_exponent: int

    @property
    def smallest_normal(self) -> float:
        return 2.0 ** (1 - self.max_exponent)

    @property
    def largest(self) -> float:
        return (2 - 2.0 ** (1 - self.digits)) * 2.0**self.max_exponent

    def rounded(self, number: float) -> float:
        return float(struct.unpack(self.code, struct.pack(self.code, number))[0])

    def edges(self) -> list[float]:
        step = 2.0**-self.digits
        near_one = [0.5, 1 - step, 1, 1 + 2 * step, math.pi / 2, 2, 3, math.pi]
        extremes = [0.0, self.smallest_normal, self.smallest_normal**0.5, 1 / step, self.largest, math.inf]
        overflowing_exp = math.log(self.largest) - 0.02
        return [sign * size for size in [*near_one, *extremes, overflowing_exp] for sign in (1, -1)] + [math.nan]


HALF, FLOAT, DOUBLE = Format("half", "e", 11, 15), Format("float", "f", 24, 127), Format("double", "d", 53, 1023)

OPENCL = """#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global {type} *out, const global {type} *in) {{
  size_t i = get_global_id(0);
  {type} x = in[3 * i], y = in[3 * i + 1], z = in[3 * i + 2], second;
  int n = y, count;
  out[i] = {call};
}}
"""
C_BODY = """#include <unpoint/gpu.h>
void k({type} *out, const {type} *in) {{
  unsigned i = unpoint_global_id(0);
  {type} x = in[3 * i], y = in[3 * i + 1], z = in[3 * i + 2];
  out[i] = {call};
}}
"""
RUST = """#![no_std]
#![allow(unused)]
use unpoint::prelude::*;
#[kernel]
pub fn k(out: &mut [f32], input: &[f32]) {{
    let i = global_id().x as usize;
    let (x, y, z) = (input[3 * i], input[3 * i + 1], input[3 * i + 2]);
    out[i] = {call};
}}
"""
SOURCES = {
    ".cl": OPENCL,
    ".c": "#define _GNU_SOURCE\n#include <complex.h>\n#include <math.h>\n" + C_BODY,
    ".cpp": "#include <cmath>\n" + C_BODY,
    ".rs": RUST,
}

EVERYWHERE = (
    "ceil floor trunc round sqrt cbrt hypot exp exp2 log2 log10 sin cos tan asin acos atan atan2 sinh cosh tanh"
)
IN_C = f"{EVERYWHERE} asinh acosh atanh rint fabs logb copysign fmin fmax fmod remainder fdim fma expm1 log log1p pow"
IN_C += " erf erfc tgamma lgamma"
IN_RUST = {name: name for name in f"{EVERYWHERE} asinh acosh atanh".split()}
IN_RUST |= {
    "rint": "round_ties_even",
    "fma": "mul_add",
    "pow": "powf",
    "expm1": "exp_m1",
    "log": "ln",
    "log1p": "ln_1p",
}
NATIVE = "sin cos tan exp exp2 exp10 log log2 log10 powr sqrt rsqrt"
ON_DEVICE = "sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 log log2 log10 pow"


def rust_call(function: Function) -> str:
    return f"Float::{IN_RUST[function.name]}({', '.join(function.operands)})"


@dataclass(frozen=True)
class Variant:
    names: str = ""  # of its functions, if it has not all
    suffix: str = ".cl"
    call: Callable[[Function], str] = Function.call
    format: Format = FLOAT  # of the inputs, and that in which the error is measured
    stored: Format | None = None  # if the kernel's type is another
    flags: str = ""
    allowed: Callable[[float], float] = float  # from the bound for `float`
    approximate: bool = False  # only moderate inputs count, and below 1 the absolute error
    samples: int = 2048
    functions: tuple[Function, ...] = tuple(FUNCTIONS)


# 8192 ulp is the widest bound that OpenCL sets for relaxed maths.
approximation = partial(Variant, allowed=lambda _: 8192, approximate=True)

VARIANTS = {
    "": Variant(samples=16384, functions=(*FUNCTIONS, NEXT_FLOAT)),
    "half/": Variant(format=HALF, allowed=lambda bound: min(bound, 1)),
    # The reference is itself rounded to a double, some more than once.
    "double/": Variant(format=DOUBLE, allowed=lambda bound: bound + 1 if bound > ROUNDED else bound),
    "demote/": Variant(stored=DOUBLE, flags="--f64=demote"),
    "rounded/": Variant("divide sqrt", flags="-cl-fp32-correctly-rounded-divide-sqrt", allowed=lambda _: ROUNDED),
    "c/": Variant(f"{IN_C} exp10", ".c", lambda function: function.call(f"{function.name}f")),
    "cpp/": Variant(IN_C, ".cpp", lambda function: function.call(f"std::{function.name}")),
    "rust/": Variant(" ".join(IN_RUST), ".rs", rust_call),
    "complex/": Variant(suffix=".c", approximate=True, functions=tuple(COMPLEX_FUNCTIONS)),
    "half_/": Variant(NATIVE, call=lambda function: function.call(f"half_{function.name}")),
    "native_/": approximation(NATIVE, call=lambda function: function.call(f"native_{function.name}")),
    "relaxed/": approximation(f"{ON_DEVICE} powr sincos sincos.cosine", flags="-cl-fast-relaxed-math"),
    "fast-math/": approximation(
        ON_DEVICE, suffix=".c", call=lambda function: function.call(f"{function.name}f"), flags="-ffast-math"
    ),
}


def inputs(function: Function, variant: Variant) -> list[Row]:
    generator = random.Random(function.name)
    top = variant.format.max_exponent
    exponents = (
        [(-4, 0.5)] if variant.approximate else [(1 - top, top + 0.99), (-12, 0), (-2, 3), (0, 7), (7, min(top, 25))]
    )

    def draw(operand: str) -> float:
        if operand == "n":
            return generator.randint(-40, 40)
        return generator.choice([1, -1]) * 2 ** generator.uniform(*generator.choice(exponents))

    edges = [INTEGERS if operand == "n" else variant.format.edges() for operand in function.operands]
    rows = [] if variant.approximate else list(itertools.product(*edges))
    rows = generator.sample(rows, min(len(rows), variant.samples // 2))
    rows += [tuple(map(draw, function.operands)) for _ in range(variant.samples - len(rows))]
    return [tuple(map(variant.format.rounded, row)) for row in rows]


def error_in_ulp(got: float, want: float, format: Format, floor: float) -> float:
    if math.isnan(want) or math.isnan(got):
        return 0 if math.isnan(want) and math.isnan(got) else math.inf
    if format is FLOAT and got == 0 and not floor:  # it may be a subnormal number that was flushed
        return max(abs(want) - format.smallest_normal, 0) / 2.0**-149
    if format is FLOAT and max(abs(want), abs(got)) <= format.smallest_normal:
        return 0
    ulp = 2.0 ** (math.frexp(min(max(abs(want), floor, format.smallest_normal), format.largest))[1] - format.digits)
    overflow = format.largest / ulp + 1 if abs(want) > 1 else math.inf  # infinity counts as the next number
    got, want = (max(-overflow, min(number / ulp, overflow)) for number in (got, want))
    return abs(got - want)


def check_signs_of_zeros(function: Function, rows: list[Row], results: Sequence[float]) -> None:
    for row, got in zip(rows, results, strict=True):
        if got == 0 and (want := function.reference(*row)) == 0 and math.copysign(1, got) != math.copysign(1, want):
            raise Failure(f"WRONG: {function.name}{row} is {got}, not {want}")


def judge(name: str, function: Function, variant: Variant, rows: list[Row], buffers: list[bytes]) -> None:
    results = struct.unpack(f"<{len(rows)}{(variant.stored or variant.format).code}", buffers[0])
    floor = max(function.floor, variant.approximate)
    errors = [
        (error_in_ulp(got, want, variant.format, floor), row, got)
        for row, got in zip(rows, results, strict=True)
        if math.isfinite(want := function.reference(*row)) or not variant.approximate
    ]
    if function.signs_zeros and not variant.approximate:
        check_signs_of_zeros(function, rows, results)
    error, row, got = max(errors, key=lambda entry: entry[0])
    allowed = variant.allowed(function.allowed)
    print(f"{name}: {error:.2f} ulp of {allowed:g} allowed")
    if error > allowed:
        raise Failure(f"WRONG: {function.name}{row} is {got}, not {function.reference(*row)}")


def prepare(name: str, function: Function, variant: Variant, folder: Path) -> Experiment:
    if variant.suffix == ".rs":
        require("rustc")
    stored = variant.stored or variant.format
    source = folder / f"maths{variant.suffix}"
    source.write_text(SOURCES[variant.suffix].format(type=stored.name, call=variant.call(function)))
    rows = inputs(function, variant)
    data = b"".join(struct.pack(f"<3{stored.code}", *(*row, 0, 0)[:3]) for row in rows)
    groups = (len(rows) // WORKGROUP_SIZE, 1, 1)
    verdict = partial(judge, name, function, variant, rows)
    buffers = [bytes(len(data) // 3), data]
    return Experiment(source, "k", (WORKGROUP_SIZE, 1, 1), groups, buffers, verdict, variant.flags.split())


def tests(patterns: Sequence[str]) -> list[Test]:
    """Those whose whole name matches one of the regular expressions."""
    found = [
        Test(prefix + function.name, partial(prepare, prefix + function.name, function, variant))
        for prefix, variant in VARIANTS.items()
        for function in variant.functions
        if not variant.names or function.name in variant.names.split()
    ]
    return [test for test in found if re.fullmatch("|".join(patterns) or ".*", test.name)]
