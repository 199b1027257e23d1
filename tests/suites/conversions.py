"""Runs OpenCL's conversions between every two types, in each rounding mode and saturation, against exact arithmetic.

A test is called `float/uchar`, from the first type to the second. `float/vstore_half` stores halves.
"""

import math
import random
import re
import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path

from harness.process import Failure
from harness.suite import Experiment, Test

from .maths import DOUBLE, FLOAT, HALF, Format

WORKGROUP_SIZE, SAMPLES = 64, 512
Rounding = Callable[[Fraction], int]
ROUNDINGS: dict[str, Rounding] = {"_rte": round, "_rtz": math.trunc, "_rtp": math.ceil, "_rtn": math.floor}


@dataclass(frozen=True)
class Integer:
    name: str
    code: str  # for `struct`

    @property
    def span(self) -> range:
        count = 1 << 8 * struct.calcsize(self.code)
        return range(count) if self.code.isupper() else range(-count // 2, count // 2)


Type = Integer | Format
INTEGERS = [
    Integer(*pair)
    for pair in zip(["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"], "bBhHiIqQ", strict=True)
]
FORMATS = [HALF, FLOAT, DOUBLE]


def to_integer(number: float, type: Integer, rounding: Rounding, saturates: bool) -> list[float]:
    """The results that are right. Where any is, there are none."""
    span = type.span
    whole = rounding(Fraction(number)) if math.isfinite(number) else number
    if saturates:
        return [0 if math.isnan(number) else min(max(whole, span.start), span.stop - 1)]
    if isinstance(number, int):
        return [(number - span.start) % (span.stop - span.start) + span.start]
    return [whole] if span.start <= whole < span.stop else []


def to_float(number: float, format: Format, rounding: Rounding) -> list[float]:
    if number == 0 or not math.isfinite(number):
        return [float(number)]
    exponent = abs(number).bit_length() if isinstance(number, int) else math.frexp(number)[1]
    unit = Fraction(2) ** (max(exponent, 2 - format.max_exponent) - format.digits)
    size = abs(rounding(Fraction(number) / unit) * unit)
    if size > format.largest:
        goes_outwards = rounding(Fraction(3 if number > 0 else -3, 4)) != 0
        return [math.copysign(math.inf if goes_outwards else format.largest, number)]
    may_flush = format is FLOAT and size < format.smallest_normal
    return [math.copysign(result, number) for result in [float(size), *[0.0] * may_flush]]


@dataclass(frozen=True)
class Conversion:
    statement: str  # of `x`, into `out[at]`
    rounding: Rounding
    saturates: bool = False

    def results(self, number: float, source: Type, result: Type) -> list[float]:
        may_flush = source is FLOAT and 0 < abs(number) < FLOAT.smallest_normal
        found = []
        for operand in [number, *[math.copysign(0, number)] * may_flush]:
            if isinstance(result, Integer):
                found += to_integer(operand, result, self.rounding, self.saturates)
            else:
                found += to_float(operand, result, self.rounding)
        return found


def conversions(source: Type, result: Type) -> Iterator[Conversion]:
    is_whole = isinstance(result, Integer)
    for saturation in ["", "_sat"] if is_whole else [""]:
        for suffix, rounding in {"": ROUNDINGS["_rtz" if is_whole else "_rte"], **ROUNDINGS}.items():
            for lanes, lane in [("", ""), ("3", ".z")]:
                call = f"convert_{result.name}{lanes}{saturation}{suffix}(({source.name}{lanes})x){lane}"
                yield Conversion(f"out[at] = {call}", rounding, bool(saturation))


def half_stores(source: Type) -> Iterator[Conversion]:
    for suffix, rounding in {"": ROUNDINGS["_rte"], **ROUNDINGS}.items():
        yield Conversion(f"vstore_half{suffix}(x, at, out)", rounding)
        for name in ("vstore", "vstorea"):
            store = f"{name}_half2{suffix}(({source.name}2)x, 0, (half *)&pair)"
            yield Conversion(f"{{ uint pair; {store}; out[at] = as_half2(pair).y; }}", rounding)


def inputs(source: Type, result: Type) -> list[float]:
    """Near each power of two where some type ends or starts to round, and at random."""
    generator = random.Random(source.name + result.name)
    marks = [0, 1, 2, 3, 65504, 65520, *(1 << bits for bits in (7, 8, 11, 15, 16, 24, 25, 31, 32, 53, 54, 63, 64))]
    if isinstance(source, Integer):
        near = [sign * (mark + step) for mark in marks for step in (-3, -2, -1, 0, 1, 2, 3) for sign in (1, -1)]
        numbers: list[float] = [number for number in near if number in source.span]
        span = source.span
        while len(numbers) < SAMPLES:
            numbers.append(generator.randrange(span.start, span.stop) >> generator.choice([0, 0, 0, 5, 20, 37]))
        return numbers
    step = 2.0**-source.digits
    sizes = [
        size for mark in marks for size in (mark, mark - 0.5, mark + 0.5, mark * (1 - step), mark * (1 + 2 * step))
    ]
    for format in FORMATS:
        least = format.smallest_normal * 2.0 ** (1 - format.digits)
        sizes += [least * part for part in (0.25, 0.5, 1, 1.5)] + [format.smallest_normal, format.largest]
        sizes += [1 + part * 2.0**-format.digits for part in (0.5, 1, 1 + 2**-20, 3)]
    sizes += [FLOAT.largest * (1 + 2.0**-bits) for bits in (24, 25, 26)]
    numbers = [
        math.nan,
        *(sign * size for size in sizes for sign in (1.0, -1.0) if abs(size) <= source.largest),
        math.inf,
        -math.inf,
    ]
    while len(numbers) < SAMPLES:
        exponent = generator.uniform(*generator.choice([(-2, 15), (-28, 15), (0, min(66, source.max_exponent))]))
        numbers.append(generator.choice([1, -1]) * 2**exponent)
    return [source.rounded(number) for number in numbers]


def judge(source: Type, result: Type, variants: list[Conversion], numbers: list[float], buffers: list[bytes]) -> None:
    results = (got for (got,) in struct.iter_unpack(f"<{result.code}", buffers[0]))
    for number in numbers:
        for variant in variants:
            got, right = next(results), variant.results(number, source, result)
            if right and repr(got) not in map(repr, right):
                raise Failure(f"WRONG: {variant.statement} gives {got} for {number}, not {right[0]}")


def prepare(source: Type, result: Type, variants: list[Conversion], folder: Path) -> Experiment:
    body = "".join(f"  {variant.statement}; at++;\n" for variant in variants)
    kernel = folder / "conversions.cl"
    kernel.write_text(f"""#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global {result.name} *out, const global {source.name} *in) {{
  const {source.name} x = in[get_global_id(0)];
  uint at = get_global_id(0) * {len(variants)};
{body}}}
""")
    numbers = inputs(source, result)
    buffers = [
        bytes(SAMPLES * len(variants) * struct.calcsize(result.code)),
        struct.pack(f"<{SAMPLES}{source.code}", *numbers),
    ]
    groups = (SAMPLES // WORKGROUP_SIZE, 1, 1)
    return Experiment(
        kernel, "k", (WORKGROUP_SIZE, 1, 1), groups, buffers, partial(judge, source, result, variants, numbers), ["-w"]
    )


def tests(patterns: Sequence[str]) -> list[Test]:
    types: list[Type] = [*INTEGERS, *FORMATS]
    rows = [(f"{a.name}/{b.name}", a, b, conversions(a, b)) for a in types for b in types]
    rows += [(f"{a.name}/vstore_half", a, HALF, half_stores(a)) for a in (FLOAT, DOUBLE)]
    wanted = "|".join(patterns) or ".*"
    return [
        Test(name, partial(prepare, a, b, list(variants)))
        for name, a, b, variants in rows
        if re.fullmatch(wanted, name)
    ]
