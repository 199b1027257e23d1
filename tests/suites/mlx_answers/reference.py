"""How to launch some of MLX's kernels, and what NumPy says they give. It runs in the Python that has NumPy.

reference.py          prints the names of the cases
reference.py NAME     writes one as a pickled dictionary of plain values
"""

import math
import pickle
import struct
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import numpy as np

Array = Any
Size = tuple[int, int, int]


@dataclass
class Case:
    kernel: str
    workgroup_size: Size
    threads: Size
    arguments: list[bytes]
    output: int  # among the arguments
    format: str  # of its elements, for `struct`
    expected: list[float]
    tolerance: float  # of each element, relative to the largest
    constants: dict[str, bool] = field(default_factory=dict)


def pack(layout: str, *values: float) -> bytes:
    return struct.pack(f"@{layout}", *values)


def each(layout: str, *values: float) -> list[bytes]:
    return [pack(letter, value) for letter, value in zip(layout, values, strict=True)]


def softmax(x: Array) -> Array:
    powers = np.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def attention(q: Array, k: Array, v: Array, scale: float, is_causal: bool) -> Array:
    """Each is (heads, length, depth). Several heads of queries share one of keys."""
    k, v = (np.repeat(part, len(q) // len(part), 0) for part in (k, v))
    scores = scale * q @ k.transpose(0, 2, 1)
    rows, columns = scores.shape[1:]
    return softmax(np.where(np.tri(rows, columns, columns - rows) + (not is_causal), scores, -np.inf)) @ v


class Maker:
    """The cases of one type. Sizes are no multiples of a tile, so that the kernels' edges run too."""

    def __init__(self, name: str) -> None:
        self.name, self.type = name, np.dtype(name)
        self.random = np.random.default_rng(7)

    def draw(self, *shape: int) -> Array:
        """Doubles that the type holds exactly."""
        return self.random.standard_normal(shape).astype(self.type).astype(np.float64)

    def case(self, kernel: str, size: Size, groups: Size, arguments: list[Any], expected: Array) -> Case:
        """Among the arguments, an array is an input and None is the output."""
        stored = expected.astype(self.type if expected.dtype.kind == "f" else np.uint32)
        filler = b"\x77" * stored.nbytes
        data = [item.astype(self.type).tobytes() if isinstance(item, np.ndarray) else item for item in arguments]
        threads = (size[0] * groups[0], size[1] * groups[1], size[2] * groups[2])
        tolerance = {"f": 1e-5, "e": 2e-3, "I": 0}[stored.dtype.char]
        values, output = expected.ravel().tolist(), data.index(None)
        return Case(
            kernel, size, threads, [item or filler for item in data], output, stored.dtype.char, values, tolerance
        )

    def rms(self, variant: str, length: int) -> Case:
        x, w = self.draw(3, length), self.draw(length)
        expected = w * x / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-5)
        arguments = [x, w, None, *each("fII", 1e-5, length, 1)]
        return self.case(f"rms{variant}{self.name}", (96, 1, 1), (3, 1, 1), arguments, expected)

    def layer_norm(self, variant: str, length: int) -> Case:
        x, w, b = self.draw(3, length), self.draw(length), self.draw(length)
        expected = w * (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5) + b
        arguments = [x, w, b, None, *each("fIII", 1e-5, length, 1, 1)]
        return self.case(f"layer_norm{variant}{self.name}", (96, 1, 1), (3, 1, 1), arguments, expected)

    def softmax(self, variant: str, length: int) -> Case:
        x = self.draw(3, length)
        arguments = [x, None, pack("i", length)]
        return self.case(f"{variant}_{self.name}", (96, 1, 1), (3, 1, 1), arguments, softmax(x))

    def argmax(self) -> Case:
        rows, length = 5, 1001
        x = self.draw(rows, length)
        arguments = [x, None, *each("iqqQqQ", rows, length, 1, 1, 1, length)]
        return self.case(f"argmax_{self.name}", (96, 1, 1), (1, rows, 1), arguments, x.argmax(-1))

    def cumulative_sum(self) -> Case:
        x = self.draw(2, 700)
        kernel = f"contig_scan_inclusive_sum_{self.name}_{self.name}"
        case = self.case(kernel, (64, 1, 1), (1, 2, 1), [x, None, pack("Q", 700)], x.cumsum(-1))
        case.tolerance *= 2  # it keeps its running sum in the type
        return case

    def sort(self) -> Case:
        x = self.draw(3, 201)
        arguments = [x, None, *each("iiiii", 201, 1, 1, 201, 201)]
        case = self.case(f"c_block_sort_{self.name}_{self.name}_bn64_tn4", (64, 1, 1), (1, 3, 1), arguments, np.sort(x))
        case.tolerance = 0
        return case

    def matrix_vector(self, is_transposed: bool) -> Case:
        outputs, inputs = 70, 301
        matrix, vector = self.draw(outputs, inputs), self.draw(inputs)
        stored = matrix.T if is_transposed else matrix
        kernel, size, per_group = (
            (f"gemv_t_{self.name}_bm1_bn2_sm8_sn4_tm4_tn4", (32, 2, 1), 32)
            if is_transposed
            else (f"gemv_{self.name}_bm4_bn1_sm1_sn32_tm4_tn4", (32, 1, 4), 16)
        )
        values = each("iiiffiiqqqi", inputs, outputs, stored.shape[1], 1, 0, 1, 1, 0, 0, 0, 0)
        groups = (math.ceil(outputs / per_group), 1, 1)
        return self.case(f"{kernel}_nc0_axpby0", size, groups, [stored, vector, vector, None, *values], matrix @ vector)

    def matrix_product(self) -> Case:
        m, n, k = 45, 37, 40
        a, b = self.draw(m, k), self.draw(k, n)
        parameters = pack("8i3q3i0q", m, n, k, k, n, n, 2, 2, 0, 0, 0, 0, k // 16, 1)
        kernel = f"steel_gemm_fused_nn_{self.name}_{self.name}_bm32_bn32_bk16_wm2_wn2"
        return self.case(kernel, (32, 2, 2), (2, 2, 1), [a, b, None, parameters], a @ b)

    def rotary_embedding(self, is_traditional: bool) -> Case:
        """MLX launches exactly this grid, which is no multiple of its workgroup."""
        heads, length, depth, offset, scale, base = 6, 7, 24, 3, 0.5, 10000
        x = self.draw(heads, length, depth)
        angles = np.outer(scale * (offset + np.arange(length)), base ** -(np.arange(depth // 2) / (depth // 2)))
        first, second = (np.s_[..., ::2], np.s_[..., 1::2]) if is_traditional else (np.s_[..., :12], np.s_[..., 12:])
        turned = (x[first] + 1j * x[second]) * np.exp(1j * angles)
        expected = np.empty_like(x)
        expected[first], expected[second] = turned.real, turned.imag
        strides = pack("3q", length * depth, depth, 1)
        arguments = [x, None, *each("if", offset, scale), strides, strides, *each("qif", 0, heads, math.log2(base))]
        case = self.case(f"rope_{self.name}", (8, 4, 2), (1, 1, 1), arguments, expected)
        case.threads, case.constants = (depth // 2, length, 2), {"forward": True, "traditional": is_traditional}
        case.tolerance = max(case.tolerance, 1e-3)  # Vulkan's bound for the device's sine is 2^-11
        return case

    def vector_attention(self) -> Case:
        heads, queries, keys, depth = 2, 2, 75, 64
        q, k, v = self.draw(heads, queries, depth), self.draw(1, keys, depth), self.draw(1, keys, depth)
        values = each("iiQQQQf", heads, keys, keys * depth, depth, keys * depth, depth, 0.125)
        kernel = f"sdpa_vector_{'float' if self.name == 'float32' else 'float16_t'}_64_64"
        expected = attention(q, k, v, 0.125, True)
        case = self.case(kernel, (1024, 1, 1), (heads, queries, 1), [q, k, v, None, *values], expected)
        case.constants = {"do_causal": True}
        return case

    def full_attention(self) -> Case:
        heads, queries, keys, depth = 2, 37, 70, 64
        q, k, v = self.draw(heads, queries, depth), self.draw(1, keys, depth), self.draw(1, keys, depth)
        blocks = [2, 3, queries // 32, keys // 32, queries % 32, keys % 32, keys - queries]
        strides = [stride for part in (q, k, v, q) for stride in (part.size, part[0].size, depth)]
        parameters = pack("6if7i12q", 1, heads, depth, queries, keys, heads, 0.125, *blocks, *strides)
        kernel = f"steel_attention_{self.name}_bq32_bk32_bd64_bv64_wm4_wn1_mask{self.name}"
        expected = attention(q, k, v, 0.125, True)
        case = self.case(kernel, (32, 4, 1), (2, heads, 1), [q, k, v, None, parameters], expected)
        case.constants = {"do_causal": True}
        return case

    def all(self) -> dict[str, Callable[[], Case]]:
        return {
            "rms_norm": partial(self.rms, "", 301),
            "rms_norm_looped": partial(self.rms, "_looped", 1001),
            "layer_norm": partial(self.layer_norm, "", 301),
            "layer_norm_looped": partial(self.layer_norm, "_looped", 1001),
            "softmax": partial(self.softmax, "block_softmax", 301),
            "softmax_looped": partial(self.softmax, "looped_softmax", 1001),
            "argmax": self.argmax,
            "cumulative_sum": self.cumulative_sum,
            "sort": self.sort,
            "matrix_vector": partial(self.matrix_vector, False),
            "matrix_vector_transposed": partial(self.matrix_vector, True),
            "matrix_product": self.matrix_product,
            "rotary_embedding": partial(self.rotary_embedding, False),
            "rotary_embedding_traditional": partial(self.rotary_embedding, True),
            "vector_attention": self.vector_attention,
            "full_attention": self.full_attention,
        }


if __name__ == "__main__":
    cases = {f"{name}/{kind}": make for kind in ("float32", "float16") for name, make in Maker(kind).all().items()}
    if len(sys.argv) > 1:
        pickle.dump(asdict(cases[sys.argv[1]]()), sys.stdout.buffer)
    else:
        print(*cases, sep="\n")
