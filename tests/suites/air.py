"""Runs the `air.*` functions on edge and random inputs, against their definitions in the Metal specification."""

import math
import random
import re
import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from harness.process import Failure
from harness.suite import Experiment, Test

THREADS, SLOT, MOST_OPERANDS = 64, 16, 4
CODES = {"s8": "b", "u8": "B", "s16": "h", "u16": "H", "s32": "i", "u32": "I", "s64": "q", "u64": "Q"}
CODES |= {"f16": "e", "f32": "f"}


@dataclass(frozen=True)
class Type:
    """`s32`, `f16` and so on, with lanes if it is a vector."""

    scalar: str
    lanes: int = 1

    @property
    def bits(self) -> int:
        return int(self.scalar[1:])

    @property
    def limits(self) -> tuple[int, int]:
        low = -(1 << self.bits - 1) if self.scalar[0] == "s" else 0
        return low, low + (1 << self.bits) - 1

    @property
    def suffix(self) -> str:
        return (f"v{self.lanes}" if self.lanes > 1 else "") + re.sub("^[su]", "i", self.scalar)

    def __str__(self) -> str:
        name = {"f16": "half", "f32": "float"}.get(self.scalar, f"i{self.bits}")
        return f"<{self.lanes} x {name}>" if self.lanes > 1 else name

    def pack(self, value: Any) -> bytes:
        lanes = value if self.lanes > 1 else [value]
        if self.scalar[0] != "f":
            lanes = [(lane - self.limits[0]) % (1 << self.bits) + self.limits[0] for lane in lanes]
        return struct.pack(f"<{self.lanes}{CODES[self.scalar]}", *lanes)

    def unpack(self, data: bytes) -> Any:
        lanes = struct.unpack_from(f"<{self.lanes}{CODES[self.scalar]}", data)
        return list(lanes) if self.lanes > 1 else lanes[0]

    def draw(self, rng: random.Random, span: tuple[float, float] | None) -> Any:
        if self.lanes > 1:
            return [Type(self.scalar).draw(rng, span) for _ in range(self.lanes)]
        if self.scalar[0] == "f":
            low, high = span or (-8, 8)
            halves = rng.randint(math.ceil(2 * low), math.floor(2 * high)) / 2
            return self.unpack(self.pack(rng.choice([halves, rng.uniform(low, high), rng.uniform(low, high)])))
        low, high = map(int, span or self.limits)
        return rng.choice([low, high, min(max(rng.randint(-2, 2), low), high), *[rng.randint(low, high)] * 3])


@dataclass(frozen=True)
class Case:
    name: str
    result: Type
    operands: Sequence[Type]
    reference: Callable[..., Any]
    spans: Sequence[tuple[float, float] | None] = (None,) * MOST_OPERANDS
    tolerance: float = 0  # relative, or absolute below 1
    stored: Type | None = None  # a second result, through a last operand


def clamp(value: Any, low: Any, high: Any) -> Any:
    return min(max(value, low), high)


def integer_cases(scalar: str) -> Iterator[Case]:
    t, count = Type(scalar), Type("u32")
    bits, mask = t.bits, (1 << t.bits) - 1

    def field(x: int, offset: int, length: int) -> int:
        value = x >> offset & (1 << length) - 1
        return value - (1 << length) if scalar[0] == "s" and length and value >> length - 1 else value

    def insert(base: int, x: int, offset: int, length: int) -> int:
        place = (1 << length) - 1 << offset
        return base & ~place | x << offset & place

    references: dict[str, Callable[..., int]] = {
        "abs": lambda x: abs(x),
        "abs_diff": lambda x, y: abs(x - y),
        "min": lambda x, y: min(x, y),
        "max": lambda x, y: max(x, y),
        "min3": lambda x, y, z: min(x, y, z),
        "max3": lambda x, y, z: max(x, y, z),
        "median3": lambda x, y, z: sorted([x, y, z])[1],
        "clamp": clamp,
        "add_sat": lambda x, y: clamp(x + y, *t.limits),
        "sub_sat": lambda x, y: clamp(x - y, *t.limits),
        "hadd": lambda x, y: x + y >> 1,
        "rhadd": lambda x, y: x + y + 1 >> 1,
        "mul_hi": lambda x, y: x * y >> bits,
        "mad_hi": lambda x, y, z: (x * y >> bits) + z,
        "mad_sat": lambda x, y, z: clamp(x * y + z, *t.limits),
        "clz": lambda x: bits - (x & mask).bit_length(),
        "ctz": lambda x: (x & -x).bit_length() - 1 if x else bits,
        "popcount": lambda x: (x & mask).bit_count(),
        "reverse_bits": lambda x: int(f"{x & mask:0{bits}b}"[::-1], 2),
        "rotate": lambda x, n: (x & mask) * (mask + 2) << n % bits >> bits,
    }
    suffix = f"{scalar[0]}.{t.suffix}"
    for name, reference in references.items():
        yield Case(f"{name}.{suffix}", t, [t] * reference.__code__.co_argcount, reference)
    half = (0, bits // 2)
    yield Case(f"extract_bits.{suffix}", t, [t, count, count], field, [None, half, half])
    yield Case(f"extract_bits.{suffix}", t, [t, count, count], field, [None, (0, 0), (0, bits)])
    yield Case(f"insert_bits.{suffix}", t, [t, t, count, count], insert, [None, None, half, half])
    yield Case(f"insert_bits.{suffix}", t, [t, t, count, count], insert, [None, None, (0, 0), (0, bits)])


def float_cases(scalar: str, prefix: str) -> Iterator[Case]:
    t = Type(scalar)
    rounding = 2e-3 if scalar == "f16" else 3e-6
    loose = 2e-3 if prefix else rounding  # Vulkan allows a device's sine an error of 2^-11
    wide, unit, positive, turn = (-8.0, 8.0), (-0.9, 0.9), (0.25, 4.0), (-3.0, 3.0)
    table: list[tuple[str, Callable[..., float], list[tuple[float, float]], float]] = [
        *[(name, getattr(math, name), [turn], loose) for name in ("sin", "cos", "atan", "sinh", "cosh", "tanh")],
        *[(name, getattr(math, name), [unit], loose) for name in ("tan", "asin", "acos", "atanh")],
        *[(name, getattr(math, name), [positive], loose) for name in ("log", "log2", "log10", "sqrt", "asinh")],
        *[(name, getattr(math, name), [wide], 0.0) for name in ("floor", "ceil", "trunc", "fabs")],
        ("acosh", math.acosh, [(1, 8)], loose),
        ("sinpi", lambda x: math.sin(math.pi * x), [wide], loose),
        ("cospi", lambda x: math.cos(math.pi * x), [wide], loose),
        ("tanpi", lambda x: math.tan(math.pi * x), [(-0.4, 0.4)], loose),
        ("exp", math.exp, [wide], loose),
        ("exp2", math.exp2, [wide], loose),
        ("exp10", lambda x: 10**x, [turn], loose),
        ("atan2", math.atan2, [positive, wide], loose),
        ("pow", math.pow, [positive, turn], loose),
        ("powr", math.pow, [positive, turn], loose),
        ("rsqrt", lambda x: x**-0.5, [positive], rounding),
        ("divide", lambda x, y: x / y, [wide, positive], rounding),
        ("round", lambda x: math.copysign(math.floor(abs(x) + 0.5), x), [wide], 0),
        ("rint", round, [wide], 0),
        ("fract", lambda x: x - math.floor(x), [wide], rounding),
        ("fmod", math.fmod, [wide, (2, 2)], 0),
        ("fdim", lambda x, y: max(x - y, 0), [wide] * 2, rounding),
        ("copysign", math.copysign, [wide] * 2, 0),
        ("sign", lambda x: (x > 0) - (x < 0), [turn], 0),
        ("saturate", lambda x: clamp(x, 0, 1), [turn], 0),
        ("clamp", clamp, [wide, (-4, 0), (0, 4)], 0),
        ("fmin", min, [wide] * 2, 0),
        ("fmax", max, [wide] * 2, 0),
        ("fmin3", min, [wide] * 3, 0),
        ("fmax3", max, [wide] * 3, 0),
        ("fmedian3", lambda *values: sorted(values)[1], [wide] * 3, 0),
        ("mix", lambda x, y, a: x + (y - x) * a, [unit, unit, (0, 1)], rounding),
        ("fma", lambda x, y, z: x * y + z, [wide] * 3, rounding),
    ]
    for name, reference, spans, tolerance in table:
        yield Case(f"{prefix}{name}.{scalar}", t, [t] * len(spans), reference, spans, tolerance)

    def next_after(x: float, y: float) -> float:
        bits = Type(f"u{t.bits}")
        return y if x == y else t.unpack(bits.pack(bits.unpack(t.pack(x)) + (1 if (y > x) == (x > 0) else -1)))

    integer, triple = Type("s32"), Type(scalar, 3)
    yield Case(f"{prefix}sincos.{scalar}", t, [t], lambda x: (math.sin(x), math.cos(x)), [turn], loose, t)
    yield Case(f"{prefix}frexp.{scalar}", t, [t], math.frexp, stored=integer)
    yield Case(f"{prefix}modf.{scalar}", t, [t], math.modf, stored=t)
    yield Case(f"{prefix}ldexp.{scalar}", t, [t, integer], math.ldexp, [positive, wide])
    yield Case(f"{prefix}ilogb.{scalar}", integer, [t], lambda x: math.frexp(x)[1] - 1, [positive])
    yield Case(f"{prefix}nextafter.{scalar}", t, [t, t], next_after, [(-4, -1), wide])
    yield Case(f"{prefix}fmax.{triple.suffix}", triple, [triple] * 2, lambda x, y: list(map(max, x, y)))
    yield Case(
        f"dot.{triple.suffix}",
        t,
        [triple] * 2,
        lambda x, y: sum(a * b for a, b in zip(x, y, strict=True)),
        [unit] * 2,
        2 * rounding,
    )


def conversion_cases() -> Iterator[Case]:
    def convert(to: Type, source: Type, reference: Callable[..., Any], span: tuple[float, float] | None) -> Case:
        name = f"convert.{to.scalar[0]}.{to.suffix}.{source.scalar[0]}.{source.suffix}"
        return Case(name, to, [source], reference, [span])

    single, half = Type("f32"), Type("f16")
    for t in map(Type, ["s8", "u8", "s16", "u16", "s32", "u32", "s64", "u64"]):
        beyond = 2.0 * t.limits[1]
        yield convert(t, single, lambda x, t=t: clamp(int(x), *t.limits), (-beyond, beyond))
        yield convert(t, half, lambda x, t=t: clamp(int(x), *t.limits), (-300, 300))
        yield convert(single, t, float, None if t.bits < 64 else (0, 2**50))
        yield convert(Type("s32"), t, int, None)
    yield convert(half, single, float, None)
    yield convert(Type("f32", 4), Type("f16", 4), list, None)
    yield convert(Type("u64", 2), Type("u16", 2), list, None)

    for name, channel in {"unorm4x8": "u8", "snorm4x8": "s8", "unorm2x16": "u16", "snorm2x16": "s16"}.items():
        word, lanes = Type("u32"), 32 // Type(channel).bits
        channels, floats = Type(channel, lanes), Type("f32", lanes)

        def pack(values: list[float], channels: Type = channels, word: Type = word) -> Any:
            low, high = channels.limits
            scaled = [single.unpack(single.pack(clamp(x, -1 if low else 0, 1) * high)) for x in values]
            return word.unpack(channels.pack(list(map(round, scaled))))

        def unpack(packed: int, channels: Type = channels, word: Type = word) -> list[float]:
            return [max(x / channels.limits[1], -1) for x in channels.unpack(word.pack(packed))]

        yield Case(f"pack.{name}.{floats.suffix}", word, [floats], pack, [(-1.5, 1.5)])
        yield Case(f"unpack.{name}.{floats.suffix}", floats, [word], unpack, tolerance=1e-6)


def kernel_text(cases: Sequence[Case]) -> str:
    """Thread `t` makes every call. Its operands and its two results each lie in a slot of their own."""
    lines, declarations = [], set()

    def slot(name: str, buffer: str, index: int) -> str:
        lines.append(
            f"%{name} = getelementptr [{THREADS} x [{SLOT} x i8]], ptr addrspace(1) %{buffer}, i32 {index}, i32 %t"
        )
        return f"ptr addrspace(1) %{name}"

    for n, case in enumerate(cases):
        operands = [(str(t), f"%x{n}.{k}") for k, t in enumerate(case.operands)]
        for k, (t, value) in enumerate(operands):
            lines.append(f"{value} = load {t}, {slot(f'in{n}.{k}', 'in', n * MOST_OPERANDS + k)}")
        operands += [("ptr", "%second")] if case.stored else []
        declarations.add(f"declare {case.result} @air.{case.name}({', '.join(t for t, _ in operands)})")
        lines.append(f"%r{n} = call {case.result} @air.{case.name}({', '.join(map(' '.join, operands))})")
        lines.append(f"store {case.result} %r{n}, {slot(f'out{n}', 'out', 2 * n)}")
        if case.stored:
            lines.append(f"%s{n} = load {case.stored}, ptr %second")
            lines.append(f"store {case.stored} %s{n}, {slot(f'also{n}', 'out', 2 * n + 1)}")
    return "\n".join(
        [
            'target triple = "air64-apple-macosx14.0.0"',
            *sorted(declarations),
            "define void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %t) {",
            "%second = alloca i32",
            *lines,
            "ret void }",
            "!air.kernel = !{!0}",
            "!0 = !{ptr @k, !{}, !{!1, !2, !3}}",
            '!1 = !{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1}',
            '!2 = !{i32 1, !"air.buffer", !"air.location_index", i32 1, i32 1}',
            '!3 = !{i32 2, !"air.thread_position_in_grid"}',
        ]
    )


def agrees(t: Type, found: Any, wanted: Any, tolerance: float) -> bool:
    if t.lanes > 1:
        return all(agrees(Type(t.scalar), *pair, tolerance) for pair in zip(found, wanted, strict=True))
    wanted = t.unpack(t.pack(wanted))
    return bool(found == wanted or abs(found - wanted) <= tolerance * max(abs(wanted), 1))


def experiment(cases: Sequence[Case], folder: Path) -> Experiment:
    rng = random.Random(1)
    inputs = [
        [[t.draw(rng, span) for t, span in zip(case.operands, case.spans, strict=False)] for _ in range(THREADS)]
        for case in cases
    ]
    data = bytearray(len(cases) * MOST_OPERANDS * THREADS * SLOT)
    for n, case in enumerate(cases):
        for thread, operands in enumerate(inputs[n]):
            for k, (t, value) in enumerate(zip(case.operands, operands, strict=True)):
                start = ((n * MOST_OPERANDS + k) * THREADS + thread) * SLOT
                data[start : start + SLOT] = t.pack(value).ljust(SLOT, b"\0")

    def judge(buffers: list[bytes]) -> None:
        for n, case in enumerate(cases):
            for thread, operands in enumerate(inputs[n]):
                answer = case.reference(*operands)
                results = (
                    zip([case.result, case.stored], answer, strict=True) if case.stored else [(case.result, answer)]
                )
                for k, (t, wanted) in enumerate(results):
                    start = ((2 * n + k) * THREADS + thread) * SLOT
                    if not agrees(t, found := t.unpack(buffers[0][start : start + SLOT]), wanted, case.tolerance):
                        raise Failure(f"compare: air.{case.name}{tuple(operands)} gives {found}, not {wanted}")

    source = folder / "kernel.ll"
    source.write_text(kernel_text(cases))
    return Experiment(source, "k", (THREADS, 1, 1), (1, 1, 1), [bytes(len(data) // 2), bytes(data)], judge)


def tests(patterns: Sequence[str]) -> list[Test]:
    groups = {name: integer_cases(name) for name in CODES if name[0] != "f"}
    groups |= {"f32": float_cases("f32", ""), "fast": float_cases("f32", "fast_"), "f16": float_cases("f16", "")}
    groups["conversions"] = conversion_cases()
    return [
        Test(name, partial(experiment, list(cases)))
        for name, cases in groups.items()
        if not patterns or any(re.search(pattern, name) for pattern in patterns)
    ]
