#!/usr/bin/env python3
"""Compiles kernels, validates the output, runs it on software drivers and compares the results with a reference.

  compare.py air [REGEX...]           Metal's `air.*` functions against their definitions
  compare.py built-ins [REGEX...]     every overload of OpenCL's built-in functions, compiled and validated
  compare.py cases [FILE|FOLDER...]   tests/cases against the CPU
  compare.py compared [FILE...]       the same through `unpoint run --compare`
  compare.py conversions [REGEX...]   OpenCL's conversions in every type and mode, against exact arithmetic
  compare.py crates [NAME...]         unchanged crates from crates.io against the CPU
  compare.py csmith FIRST [LAST]      Csmith's programs against the CPU
  compare.py cuda [REGEX...]          our own CUDA programs, which check their own results
  compare.py cuda-samples [REGEX...]  NVIDIA's samples, which do too, built by their own Makefiles
  compare.py cuda-kernels [REGEX...]  their kernels as shaders, by default WGSL, against the programs' own launches
  compare.py cub [REGEX...]           CUB's examples, which check themselves
  compare.py thrust [REGEX...]        Thrust's examples, against what its CPU back end prints
  compare.py damaged FIRST [LAST]     damaged files, which must be refused or give valid output
  compare.py darktable [REGEX...]     darktable's kernels, compiled and validated
  compare.py derivatives [REGEX...]   differentiated kernels against finite differences in double precision
  compare.py drawing [REGEX...]       vertex and fragment stages against computed pictures, and a scene against GLSL
  compare.py fuzz FIRST [LAST]        generated programs in C, C++ and Rust against the CPU
  compare.py gcc [REGEX...]           GCC's C programs that check their own results
  compare.py libstdc++ [REGEX...]     the C++ library's programs that do the same
  compare.py gradients FIRST [LAST]   generated smooth programs, differentiated both ways, likewise
  compare.py guest-crates             the tests of the Rust crates that kernels use, on the CPU
  compare.py hashcat [NAME...]        five of hashcat's kernels against known digests
  compare.py heap FIRST [LAST]        16,384 invocations that allocate and free at random
  compare.py maths [REGEX...]         the maths functions against double precision, within OpenCL's bounds
  compare.py mlx [REGEX...]           the kernels of MLX's Metal library, which must compile and validate
  compare.py mlx-answers [REGEX...]   some of those kernels against NumPy
  compare.py piglit [REGEX...]        Piglit's OpenCL tests against their expected values
  compare.py simd [REGEX...]          Metal's SIMD, quad and matrix functions against their definitions
  compare.py subgroups FIRST [LAST]   generated programs with subgroup operations against a model
  compare.py pictures [REGEX...]      some of darktable's kernels on a photograph, against PoCL
  compare.py textures [REGEX...]      every shape, format and sampler, against the equations of sampling

Without --flags, cases run by default, with -O0 and with --features=all. Without --driver, cases run on every
installed driver, and the other suites on lavapipe if it is installed, else on SwiftShader. Those with
subgroups run on every driver, through memory and with the driver's own subgroups. `--driver gpu` is the system's GPU,
and `--driver strict` takes every liberty that Vulkan allows. `hlsl` goes through DXC, and `wgsl-dxc` through naga and
DXC. `msl-fast` and `msl-3.2` are MSL under fast maths, before and after the version that has pragmas against it.
`glsl-430`, `glsl-310es` and `glsl-300es` run on Mesa's OpenGL, and `glsl-webgl` in Chromium, whatever --driver says.

What does not run is counted as skipped, with the reason. The exit status is 77 if nothing ran.
"""

import argparse
import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

from harness import cpu, tools
from harness.process import Failure, Skip, omissions
from harness.results import Result, summary, write_junit
from harness.suite import Check, Setting, Test, run_test
from harness.targets import TARGETS
from suites import (
    air,
    built_ins,
    cases,
    compared,
    conversions,
    crates,
    csmith,
    cuda,
    cuda_kernels,
    damaged,
    darktable,
    derivatives,
    drawing,
    fuzz,
    gcc,
    hashcat,
    heap,
    libraries,
    libstdcxx,
    maths,
    mlx,
    mlx_answers,
    pictures,
    piglit,
    subgroups,
    textures,
)
from suites.subgroups import air as simd

SUITES: dict[str, Callable[[list[str]], Sequence[Test | Check]]] = {
    "air": air.tests,
    "built-ins": built_ins.tests,
    "cases": cases.tests,
    "compared": compared.tests,
    "conversions": conversions.tests,
    "crates": crates.tests,
    "csmith": csmith.tests,
    "cub": cuda.cub_examples,
    "cuda": cuda.programs,
    "cuda-kernels": cuda_kernels.tests,
    "cuda-samples": cuda.samples,
    "damaged": damaged.tests,
    "darktable": darktable.tests,
    "derivatives": derivatives.tests,
    "drawing": drawing.tests,
    "fuzz": fuzz.tests,
    "gcc": gcc.tests,
    "libstdc++": libstdcxx.tests,
    "gradients": derivatives.generated,
    "guest-crates": crates.guest_tests,
    "hashcat": hashcat.tests,
    "heap": heap.tests,
    "libraries": libraries.tests,
    "maths": maths.tests,
    "mlx": mlx.tests,
    "mlx-answers": mlx_answers.tests,
    "pictures": pictures.tests,
    "piglit": piglit.tests,
    "simd": simd.tests,
    "subgroups": subgroups.tests,
    "thrust": cuda.thrust_examples,
    "textures": textures.tests,
}
ALL_SKIPPED = 77  # the exit status, which CTest knows
WITH_SUBGROUPS = {"mlx-answers", "simd", "subgroups"}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("items", nargs="*")
    parser.add_argument("--target", choices=TARGETS, action="append", help="may repeat (default: spirv)")
    parser.add_argument(
        "--driver", choices=["lavapipe", "swiftshader", "strict", "gpu"], action="append", help="may repeat"
    )
    parser.add_argument("--flags", action="append", help="for the compiler, as in --flags=-O0; may repeat")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth test")
    parser.add_argument("--sanitize", metavar="LIST", help="build the CPU's side with -fsanitize=LIST")
    parser.add_argument("--keep", action="store_true", help="keep the files of failed tests")
    parser.add_argument("--junit", type=Path, metavar="PATH", help="write a report")
    return parser.parse_intermixed_args()


def settings_for(options: argparse.Namespace) -> list[Setting]:
    thorough = options.suite == "cases"
    installed = sorted(tools.drivers()) or ["swiftshader"]
    drivers = tuple(options.driver or (installed if thorough else installed[:1]))
    if options.suite in WITH_SUBGROUPS:
        # Metal's kernels demand a width, so subgroups of an unknown one are of no use to them.
        every = partial(
            subgroups.settings, options.target or ["spirv"], options.driver or installed, options.suite == "subgroups"
        )
        return [setting for flags in options.flags or [""] for setting in every(shlex.split(flags))]
    flag_sets = options.flags or (["", "-O0", "--features=all"] if thorough else [""])
    targets = options.target or ["wgsl" if options.suite == "cuda-kernels" else "spirv"]
    settings = []
    for flags in flag_sets:
        # SwiftShader has none of the optional number types. Output that no driver can run is still validated.
        able = tuple(
            driver for driver in drivers if tools.base_of(driver) != "swiftshader" or "--features" not in flags
        )
        settings += [Setting(target, tuple(shlex.split(flags)), able) for target in targets]
    return settings


def judge(test: Test | Check, settings: list[Setting], keep: bool) -> list[Result]:
    """The test's own result, and a skipped one for each reason why a part of it was left out."""
    folder = Path(tempfile.mkdtemp(prefix="unpoint-test-"))
    result = Result(test.name, "passed")
    omissions.set([])
    try:
        run_test(test, settings, folder)
    except Skip as skip:
        result = Result(test.name, "skipped", str(skip))
    except Failure as failure:
        result = Result(test.name, "failed", str(failure))
        print(f"{test.name}: {failure}" + (f"\n    files: {folder}" if keep else ""), flush=True)
    if not (keep and result.verdict == "failed"):
        shutil.rmtree(folder)
    parts = dict.fromkeys(omissions.get())
    return [result, *(Result(f"{test.name}, part {n}", "skipped", reason) for n, reason in enumerate(parts, 1))]


def main() -> int:
    options = parse_options()
    if options.sanitize:
        os.environ[cpu.SANITIZERS] = options.sanitize
    if options.suite in ("derivatives", "fuzz", "gcc", "gradients", "hashcat", "libstdc++"):
        # These programs run for far less time than lavapipe takes to compile them.
        os.environ.update(GALLIVM_PERF="nopt", LP_NATIVE_VECTOR_WIDTH="128")
    tests = SUITES[options.suite](options.items)[:: options.every]
    settings = settings_for(options)
    cpu.host_folder()  # before the threads race to make it
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(chain.from_iterable(pool.map(lambda test: judge(test, settings, options.keep), tests)))
    if not options.driver and "lavapipe" not in tools.drivers():
        results.append(Result("on lavapipe", "skipped", "a current lavapipe is not installed"))
    if options.junit:
        write_junit(options.junit, options.suite, results)
    print(summary(options.suite, results))
    verdicts = {result.verdict for result in results}
    if "failed" in verdicts or not tests:
        return 1
    return 0 if "passed" in verdicts else ALL_SKIPPED


if __name__ == "__main__":
    sys.exit(main())
