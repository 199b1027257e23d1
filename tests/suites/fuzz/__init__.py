"""A seeded generator of kernels in C, C++ and Rust that work on run-time data, through pointers and across calls.

The programs are well-defined by construction, because every statement keeps these rules on its own:

1. A pointer of type `P` points to at least `SPAN` initialized bytes that its invocation owns, aligned to the program's
   grain. One of type `C` is the same, except that the bytes may be anyone's constants.
2. A pointer that leaves a function, alone or inside a value, is durable: it does not point into that function's frame.
3. Expressions have no side effects. Arithmetic wraps, divisors are odd and shift counts are masked.
4. Loops are counted, and each `goto` and nested call burns fuel, so every program ends.
5. Barriers stand in uniform control flow. Another invocation's bytes are read only between two of them.
6. A value of a generated type is touched only by that type's three operations, which know its active members: `make`
   builds one from a number and a pointer, `digest` folds it into a number, and `change` updates it in place.
7. In Rust, what a `P` may point to is reached only through raw pointers, or through one reference at a time.

So any statement can be left out, which is how tests/reduce.py shrinks a failing program.
"""

import random
from collections.abc import Sequence, Set
from functools import partial
from pathlib import Path

from harness.cpu import against_cpu
from harness.process import require
from harness.suite import Experiment, Test, seed_range

from .c.program import CProgram
from .cpp.program import CppProgram
from .rust.program import RustProgram
from .style import BUFFER_BYTES, GROUPS

# By the seed's remainder, so that any five seeds have each language, and `--every 5` takes only one.
LANGUAGES: list[type[CProgram | RustProgram]] = [CProgram, CProgram, CppProgram, CProgram, RustProgram]


def generate(seed: int, omitted: Set[int] = frozenset()) -> CProgram | RustProgram:
    return LANGUAGES[seed % len(LANGUAGES)](seed, omitted)


def prepare(seed: int, folder: Path, omitted: Set[int] = frozenset()) -> Experiment:
    program = generate(seed, omitted)
    if isinstance(program, RustProgram):
        require("rustc")
    source = folder / program.FILE_NAME
    source.write_text(program.text)
    data = random.Random(seed)
    buffers = [data.randbytes(BUFFER_BYTES) for _ in range(4)]
    return against_cpu(source, buffers, GROUPS, program.style.workgroup_size, folder, ["-w"])


def tests(items: Sequence[str]) -> list[Test]:
    return [Test(f"seed {seed}", partial(prepare, seed)) for seed in seed_range(items)]
