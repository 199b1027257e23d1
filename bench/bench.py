#!/usr/bin/env python3
"""Measures Unpoint's shaders against tuned GLSL, and Unpoint against clang. Prints Markdown.

docs/performance.md explains the method.
"""

import argparse
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import allocations
import compiler
import cuda
import derivative_costs
import ggml
import large
import matrices
import native
import python_hosts
import runtime
import shaders
from generators import GENERATORS
from harness import tools
from harness.process import Failure
from workloads import WORKLOADS

SHADER_PARTS = ["check", "amd", "lavapipe", "gpu"]
PARTS = [
    *SHADER_PARTS,
    "native",
    "cuda",
    "large",
    "interpreted",
    "ggml",
    "matrices",
    "allocations",
    "derivatives",
    "runtime",
    "python",
    "compile",
    "headers",
    "maths",
    "passes",
    "growth",
]


def parse_options() -> argparse.Namespace:
    names = [item.name for item in WORKLOADS] + [item.name for item in GENERATORS] + list(large.PROGRAMS)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "words",
        nargs="*",
        metavar="PART|NAME",
        help=f"parts to run ({', '.join(PARTS)}) and programs to use ({', '.join(names)}); by default all",
    )
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the shaders, listings and programs here")
    parser.add_argument("--flags", type=shlex.split, default=[], help="more flags for compiling the kernels")
    parser.add_argument("--rounds", type=int, help="how often each side is timed")
    parser.add_argument("--every", type=int, default=25, metavar="N", help="compile every Nth file of Piglit")
    options = parser.parse_intermixed_args()
    if unknown := [word for word in options.words if word not in PARTS + names]:
        parser.error(f"'{unknown[0]}' is neither a part nor a program")
    options.parts = [word for word in options.words if word in PARTS] or PARTS
    options.names = [word for word in options.words if word in names] or names
    return options


def measure_shaders(options: argparse.Namespace, pairs: list[shaders.Pair]) -> None:
    has_lavapipe = "lavapipe" in tools.drivers()
    if "check" in options.parts:
        shaders.check(pairs, "lavapipe" if has_lavapipe else "swiftshader")
    if "amd" in options.parts:
        shaders.compare_machine_code(pairs, keep=bool(options.keep))
    if "lavapipe" in options.parts and has_lavapipe:
        shaders.time_on_lavapipe(pairs, options.rounds or 45)
    elif "lavapipe" in options.parts:
        print("A current lavapipe is not installed; docs/development.md says how to get it.\n")
    if "gpu" in options.parts:
        shaders.time_on_gpu(pairs, options.rounds or 45)


def measure(options: argparse.Namespace, folder: Path) -> None:
    workloads = [workload for workload in WORKLOADS if workload.name in options.names]
    if not shutil.which("rustc"):
        print("There is no rustc, so the kernels in Rust are left out.\n")
        workloads = [workload for workload in workloads if workload.source.suffix != ".rs"]
    generators = [generator for generator in GENERATORS if generator.name in options.names]

    if workloads and set(options.parts) & set(SHADER_PARTS):
        measure_shaders(options, [shaders.compile_pair(workload, options.flags, folder) for workload in workloads])
    if "native" in options.parts:
        native.measure(options.flags, folder)
    if "cuda" in options.parts:
        cuda.measure(options.flags, options.rounds or 25, folder, keep=bool(options.keep))
    if "large" in options.parts:
        large.measure([name for name in large.PROGRAMS if name in options.names], options.flags, folder)
    if "ggml" in options.parts:
        ggml.measure(options.flags, options.rounds or 45, folder)
    if "matrices" in options.parts:
        matrices.measure(options.flags, options.rounds or 21, folder)
    if "interpreted" in options.parts:
        large.measure_interpreter(options.flags, options.rounds or 5, folder)
    if "allocations" in options.parts:
        allocations.measure(options.flags, options.rounds or 21, folder)
    if "derivatives" in options.parts:
        derivative_costs.measure(options.flags, options.rounds or 21, folder)
    if "runtime" in options.parts:
        runtime.measure(options.rounds or 25, folder)
    if "python" in options.parts:
        python_hosts.measure(options.rounds or 25, folder)
    if workloads and "compile" in options.parts:
        compiler.compare_with_clang(workloads, options.every, options.rounds or 4, folder)
    if "headers" in options.parts:
        compiler.measure_headers(options.rounds or 5, folder)
    if "maths" in options.parts:
        compiler.measure_maths(options.rounds or 30, folder)
    if workloads and "passes" in options.parts:
        compiler.profile_passes(workloads, folder)
    if generators and "growth" in options.parts:
        compiler.measure_growth(generators, options.rounds or 2, folder)


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory(prefix="unpoint-bench-") as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        try:
            measure(options, folder)
        except Failure as failure:
            sys.exit(f"error: {failure}")


if __name__ == "__main__":
    main()
