"""Compares the time and memory of compiling a small OpenCL kernel to SPIR-V with what clang takes to reach bitcode.

The two run in turns, so the ratio holds on a busy machine. Exits with 1 if Unpoint is slower or needs 100 MB.
"""

import os
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
KERNEL = ROOT / "examples/blur.cl"
ROUNDS = 30
MEMORY_LIMIT_MB = 100


@dataclass
class Sample:
    wall_ms: float
    cpu_ms: float
    peak_mb: float


def measure(command: list[str]) -> Sample:
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    wall = time.perf_counter() - start
    if status:
        sys.exit(f"{command[0]} failed")
    return Sample(wall * 1e3, (usage.ru_utime + usage.ru_stime) * 1e3, usage.ru_maxrss * 1024 / 1e6)


def summarize(name: str, samples: tuple[Sample, ...]) -> Sample:
    typical = Sample(
        statistics.median(sample.wall_ms for sample in samples),
        statistics.median(sample.cpu_ms for sample in samples),
        max(sample.peak_mb for sample in samples),
    )
    print(f"{name:10}{typical.wall_ms:10.1f}{typical.cpu_ms:10.1f}{typical.peak_mb:10.0f}")
    return typical


def main() -> int:
    kernel = sys.argv[1] if len(sys.argv) > 1 else str(KERNEL)
    with tempfile.TemporaryDirectory() as folder:
        unpoint = [str(ROOT / "build/unpoint"), "compile", kernel, "-o", f"{folder}/k.spv"]
        clang = ["clang-22", "--target=spir64", "-O2", "-emit-llvm", "-c", kernel, "-o", f"{folder}/k.bc"]
        rounds = [(measure(unpoint), measure(clang)) for _ in range(ROUNDS)]
    print(f"{Path(kernel).name}, median of {ROUNDS} runs\n{'':10}{'wall ms':>10}{'CPU ms':>10}{'peak MB':>10}")
    ours, theirs = map(summarize, ["unpoint", "clang"], zip(*rounds, strict=True))
    print(f"{'ratio':10}{ours.wall_ms / theirs.wall_ms:10.2f}{ours.cpu_ms / theirs.cpu_ms:10.2f}")
    return 0 if ours.cpu_ms < theirs.cpu_ms and ours.peak_mb < MEMORY_LIMIT_MB else 1


if __name__ == "__main__":
    sys.exit(main())
