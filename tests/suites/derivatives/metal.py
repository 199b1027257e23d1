"""Kernels in AIR, with what they compute in Python. Those of MLX are as Apple's compiler built them."""

import math
import struct
from collections.abc import Callable

from harness import tools

from .arguments import Argument, Numbers, Values, of, updated, wrt
from .case import Case
from .differences import Model
from .on_cpu import KERNELS

ROWS, LENGTH, EPSILON = 2, 37, 1e-5


def writes(output: int, formula: Callable[..., Numbers]) -> Model:
    """The formula takes the numbers of every argument."""

    def model(values: Values, _is_centre: bool) -> Values:
        return [formula(*values) if n == output else list(numbers) for n, numbers in enumerate(values)]

    return model


def by_rows(formula: Callable[..., Numbers]) -> Callable[..., Numbers]:
    return lambda x, *rest: [
        number for start in range(0, len(x), LENGTH) for number in formula(x[start : start + LENGTH], *rest)
    ]


def softmax(x: Numbers, *_: Numbers) -> Numbers:
    total = sum(map(math.exp, x))
    return [math.exp(number) / total for number in x]


def rms_norm(x: Numbers, weights: Numbers, *_: Numbers) -> Numbers:
    root = math.sqrt(sum(number * number for number in x) / len(x) + EPSILON)
    return [weight * number / root for number, weight in zip(x, weights, strict=True)]


def layer_norm(x: Numbers, weights: Numbers, biases: Numbers, *_: Numbers) -> Numbers:
    mean = sum(x) / len(x)
    return [number + bias for number, bias in zip(rms_norm([n - mean for n in x], weights), biases, strict=True)]


def shade(_y: Numbers, x: Numbers, tint: Numbers) -> Numbers:
    def one(v: Numbers) -> Numbers:
        scale = 1 / math.hypot(*v)
        blend = min(max(sum(a * b for a, b in zip(v, tint, strict=True)), 0), 1)
        return [a * scale + (math.sin(b) - a * scale) * blend for a, b in zip(v, tint, strict=True)]

    return [number for start in range(0, len(x), 4) for number in one(x[start : start + 4])]


def energy(total: Numbers, x: Numbers) -> Numbers:
    return [total[0] + sum(x[n] * math.exp(x[n ^ 1]) for n in range(len(x)))]


def mlx(name: str, output: int, formula: Callable[..., Numbers], *arguments: Argument) -> Case:
    return Case(tools.MLX_LIBRARY, name, arguments, workgroup_size=32, model=writes(output, by_rows(formula)))


X, Y, WEIGHTS, SMALL = wrt(ROWS * LENGTH), of(ROWS * LENGTH), wrt(LENGTH), struct.pack("f", EPSILON)
CASES = [
    Case(KERNELS / "metal.ll", "shade", [of(8, "ffff"), wrt(8, "ffff"), wrt(1, "ffff")], model=writes(0, shade)),
    Case(KERNELS / "metal.ll", "energy", [updated(1), wrt(8)], model=writes(0, energy)),
    mlx("block_softmax_float32", 1, softmax, X, Y, LENGTH),
    mlx("rmsfloat32", 2, rms_norm, X, WEIGHTS, Y, SMALL, LENGTH, 1),
    mlx("layer_normfloat32", 3, layer_norm, X, WEIGHTS, WEIGHTS, Y, SMALL, LENGTH, 1, 1),
]
