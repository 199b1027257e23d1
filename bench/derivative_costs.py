"""What a derivative costs against its kernel, beside adjoints written by hand and Slang's derivatives."""

import math
import shutil
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from statistics import geometric_mean, median

from harness import targets, tools
from harness.kernel import Kernel, Size, compile_kernel, launch, write_job
from harness.process import Failure, call
from shaders import RADV, ROUNDS_IN_A_PROCESS, ask_device, count_differences, encode
from tables import print_table
from workloads import FAST_C, FAST_OPENCL, RUST, Argument, Workload, floats, matmul

MODES = ("forward", "reverse")
# Each is compared with the original that the same compiler made.
COLUMNS = {
    "forward": "original",
    "reverse": "original",
    "reverse by hand": "original",
    "Slang forward": "Slang original",
    "Slang reverse": "Slang original",
}
TOLERANCE = 1e-3


@dataclass(frozen=True)
class Problem:
    """Its output is the first argument."""

    workload: Workload
    wrt: tuple[int, ...]
    label: str
    has_adjoint: bool = False  # a kernel `by_hand` in its source

    def arguments(self, workload: Workload) -> list[bytes]:
        arguments = [encode(argument) for argument in workload.data()]
        return arguments + [floats(Random(n), len(arguments[n]) // 4) for n in (0, *self.wrt)]


def shade(random: Random, threads: int) -> list[Argument]:
    lights = 8
    return [bytes(12 * threads), floats(random, 8 * threads, low=0.3), floats(random, 6 * lights, low=0), lights]


def pendulum(random: Random, threads: int) -> list[Argument]:
    return [bytes(4 * threads), floats(random, 4 * threads, low=0), 60, 0.05]


def network(random: Random, threads: int) -> list[Argument]:
    width, layers = 8, 3
    return [bytes(4 * width * threads), floats(random, width * threads), floats(random, layers * (width + 1) * width)]


def warp(random: Random, threads: int) -> list[Argument]:
    return [bytes(4 * threads), floats(random, threads), floats(random, 2 * threads), math.isqrt(threads)]


NETWORK = Workload("derivatives/network.c", (64, 1, 1), (256, 1, 1), network, FAST_C)
PROBLEMS = [
    Problem(Workload("derivatives/shade.cpp", (64, 1, 1), (512, 1, 1), shade, FAST_C), (1,), "materials"),
    Problem(Workload("derivatives/pendulum.c", (64, 1, 1), (256, 1, 1), pendulum, FAST_C), (1,), "start", True),
    Problem(NETWORK, (1,), "inputs", True),
    Problem(Workload("derivatives/warp.rs", (8, 8, 1), (48, 48, 1), warp, RUST), (1, 2), "picture and flow"),
    Problem(Workload("matmul.cl", (16, 16, 1), (8, 8, 1), matmul, FAST_OPENCL), (1, 2), "both matrices"),
]
# Every invocation adds to every element of the gradient, which is the dearest case there is.
WORST_CASE = Problem(NETWORK, (2,), "weights")


@dataclass(frozen=True)
class Built:
    problem: Problem
    kernels: dict[str, Kernel]
    arguments: list[bytes]  # with the shadows
    groups: Size

    @property
    def title(self) -> str:
        return f"{self.problem.workload.source.name}, by {self.problem.label}"

    def arguments_of(self, kernel: Kernel) -> list[bytes]:
        return self.arguments[: len(kernel.entry["args"])]

    def jobs(self) -> list[Path]:
        return [write_job(kernel, self.arguments_of(kernel), self.groups).path for kernel in self.kernels.values()]

    def for_gpu(self) -> "Built":
        workload = self.problem.workload.for_gpu()
        return replace(self, arguments=self.problem.arguments(workload), groups=workload.groups)


def compile_slang(source: Path, name: str, ours: Kernel, folder: Path) -> Kernel:
    """It binds what our kernel does."""
    options = ["-entry", name, "-stage", "compute", "-target", "spirv", "-profile", "spirv_1_3", "-O2"]
    call("compile", tools.SLANG_PYTHON, targets.HERE / "slangc.py", source, *options, "-o", folder / "kernel.spv")
    return replace(ours, shader=folder / "kernel.spv", entry=ours.entry | {"symbol": "main", "internal": []})


def build(problem: Problem, flags: Sequence[str], folder: Path) -> Built:
    workload = problem.workload

    def place(side: str) -> Path:
        path = folder / "derivatives" / f"{workload.name} by {problem.label}" / side
        path.mkdir(parents=True, exist_ok=True)
        return path

    def ours(side: str, name: str, *more: str) -> Kernel:
        options = ["--push-constants", *workload.flags, *flags, *more]
        return compile_kernel(workload.source, name, workload.workgroup_size, "spirv", options, place(side))

    kernels = {"original": ours("original", workload.name)}
    for mode in MODES:
        kernels[mode] = ours(
            mode, workload.name, "--differentiate", mode, "--of=0", *(f"--wrt={n}" for n in problem.wrt)
        )
    if problem.has_adjoint:
        kernels["reverse by hand"] = ours("by hand", "by_hand")
    twin = workload.source.with_suffix(".slang")
    for side in ("original", *MODES) if twin.exists() and tools.SLANG_PYTHON.exists() else ():
        kernels[f"Slang {side}"] = compile_slang(twin, side, kernels[side], place(f"slang {side}"))
    return Built(problem, kernels, problem.arguments(workload), workload.groups)


def dot(one: bytes, other: bytes) -> float:
    return math.fsum(a * b for a, b in zip(array("f", one), array("f", other), strict=True))


def check(built: Built, driver: str) -> None:
    """The rivals give our results, and the two modes give one slope of the weighted output along the tangents."""
    groups, before = built.groups, built.arguments
    after = {side: launch(kernel, built.arguments_of(kernel), groups, driver) for side, kernel in built.kernels.items()}
    for side, results in after.items():
        ours = after[side.removeprefix("Slang ").removesuffix(" by hand")]
        pairs = [(results[0], after["original"][0]), *zip(results, ours, strict=True)]
        if any(count_differences(got, want, TOLERANCE) for got, want in pairs):
            raise Failure(f"{built.title}: the results of '{side}' differ")
    first = len(before) - len(built.problem.wrt)
    weights, tangents = before[first - 1], after["forward"][first - 1]
    slope = sum(dot(after["reverse"][n], before[n]) - dot(before[n], before[n]) for n in range(first, len(before)))
    if not abs(slope - dot(weights, tangents)) < TOLERANCE * math.sqrt(dot(tangents, tangents)):
        raise Failure(f"{built.title}: forward mode gives a slope of {dot(weights, tangents)}, and reverse {slope}")


def count_instructions(built: Built) -> dict[str, list[float]]:
    codes = ask_device(["--statistics"], built.jobs(), RADV)
    return {side: [code["statistics"]["Instructions"]] for side, code in zip(built.kernels, codes, strict=True)}


def take_times(built: Built, clock: str, environment: Mapping[str, str], rounds: int) -> dict[str, list[float]]:
    turns = min(rounds, ROUNDS_IN_A_PROCESS)
    runs = [ask_device(["--time", turns], built.jobs(), environment) for _ in range(rounds // turns)]
    return {side: [timing[clock] * 1e3 for run in runs for timing in run[n]] for n, side in enumerate(built.kernels)}


def compare(
    title: str, unit: str, everything: Sequence[Built], measure: Callable[[Built], dict[str, list[float]]]
) -> None:
    """A ratio is the median over rounds."""
    rows, means = [], {mode: list[float]() for mode in MODES}
    for built in everything:
        if built.problem is WORST_CASE:
            rows.append(["Geometric mean", "", *(f"{geometric_mean(means[mode]):.2f}" for mode in MODES)])
        figures = measure(built)
        ratios = {
            side: median(a / b for a, b in zip(figures[side], figures[base], strict=True))
            for side, base in COLUMNS.items()
            if side in figures
        }
        for mode in MODES:
            means[mode].append(ratios[mode])
        originals = [f"{median(figures[side]):.4g}" for side in ("original", "Slang original") if side in figures]
        rows.append(
            [built.title, " / ".join(originals), *(f"{ratios[side]:.2f}" if side in ratios else "" for side in COLUMNS)]
        )
    print_table(title, ["Kernel", f"{unit}: ours / Slang's", *(side[0].upper() + side[1:] for side in COLUMNS)], rows)


def measure(flags: Sequence[str], rounds: int, folder: Path) -> None:
    problems = [problem for problem in PROBLEMS if problem.workload.source.suffix != ".rs" or shutil.which("rustc")]
    everything = [build(problem, flags, folder) for problem in [*problems, WORST_CASE]]
    for built in everything:
        check(built, min(tools.drivers()))
    compare("Derivatives against their kernels: code for an AMD GPU", "Instructions", everything, count_instructions)
    if "lavapipe" in tools.drivers():
        one_thread = tools.driver_environment("lavapipe") | {"LP_NUM_THREADS": "0"}
        title = "Derivatives against their kernels: CPU time on lavapipe"
        compare(title, "ms", everything, lambda built: take_times(built, "processor", one_thread, rounds))
    if tools.gpu():
        for built in everything:
            check(built, "gpu")
        title = "Derivatives against their kernels: time on the GPU"
        compare(
            title,
            "ms",
            [built.for_gpu() for built in everything],
            lambda built: take_times(built, "device", {}, rounds),
        )
