"""Csmith's random C programs, each run by a single invocation."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from harness import tools
from harness.cpu import against_cpu
from harness.process import Skip, Timeout, call
from harness.suite import Experiment, Test, seed_range

RUNTIME = Path(__file__).with_name("csmith_runtime")
OUTPUT_BYTES = 4 * 256
# Csmith takes the address of packed fields, which is undefined where they are misaligned.
OPTIONS = ["--no-argc", "--no-packed-struct", "--max-funcs", "5"]


def prepare(seed: int, folder: Path) -> Experiment:
    source = folder / "program.c"
    source.write_bytes(call("generate", tools.find("csmith"), "--seed", seed, *OPTIONS, cwd=folder))
    try:
        return against_cpu(source, [bytes(OUTPUT_BYTES)], 1, 1, folder, ["-w", f"-I{RUNTIME}"], timeout=1)
    except Timeout:
        raise Skip("the program does not end on the CPU") from None


def tests(items: Sequence[str]) -> list[Test]:
    return [Test(f"seed {seed}", partial(prepare, seed)) for seed in seed_range(items)]
