"""A seeded generator of pointer-heavy C kernels that work on run-time data.

The programs are well-defined by construction, because every statement keeps these rules on its own:

1. A pointer of type `P` points to at least `SPAN` initialized bytes that its invocation owns, aligned to the program's
   grain. One of type `C` is the same, except that the bytes may be anyone's constants.
2. A pointer that leaves a function is durable: it does not point into that function's frame.
3. Expressions have no side effects. Arithmetic is unsigned, divisors are odd and shift counts are masked.
4. Loops are counted, and each `goto` and nested call burns fuel, so every program ends.
5. Barriers stand in uniform control flow. Another invocation's bytes are read only between two of them.

So any statement can be left out, which is how tests/reduce.py shrinks a failing program.
"""

import random
from collections.abc import Sequence, Set
from functools import partial
from pathlib import Path

from ..cpu import against_cpu
from ..suite import Experiment, Test, seed_range
from .program import Program
from .style import BUFFER_BYTES, GROUPS


def prepare(seed: int, folder: Path, omitted: Set[int] = frozenset()) -> Experiment:
    program = Program(seed, omitted)
    source = folder / "program.c"
    source.write_text(program.text)
    data = random.Random(seed)
    buffers = [data.randbytes(BUFFER_BYTES) for _ in range(4)]
    return against_cpu(source, buffers, GROUPS, program.style.workgroup_size, folder, ["-w"])


def tests(items: Sequence[str]) -> list[Test]:
    return [Test(f"seed {seed}", partial(prepare, seed)) for seed in seed_range(items)]
