"""Compares each kernel with its twin in GLSL: their results, their code for an AMD GPU, and their times."""

import json
import os
import struct
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from harness import tools
from harness.kernel import Kernel, compile_kernel, launch, write_job
from harness.process import Failure, call
from harness.targets import through_glslang
from tables import print_table
from workloads import Argument, Workload

# RADV then compiles for a Radeon RX 6800 whether or not the machine has one.
RADV = {
    "VK_DRIVER_FILES": f"/usr/share/vulkan/icd.d/radeon_icd.{os.uname().machine}.json",
    "RADV_FORCE_FAMILY": "navi21",
    "MESA_SHADER_CACHE_DISABLE": "true",
}
ROUNDS_IN_A_PROCESS = 3


@dataclass(frozen=True)
class Pair:
    workload: Workload
    sides: tuple[Kernel, Kernel]  # ours, then the twin
    arguments: list[bytes]

    def jobs(self) -> list[Path]:
        return [write_job(side, self.arguments, self.workload.groups).path for side in self.sides]

    def for_gpu(self) -> "Pair":
        workload = self.workload.for_gpu()
        return Pair(workload, self.sides, [encode(argument) for argument in workload.data()])


def encode(argument: Argument) -> bytes:
    if isinstance(argument, bytes):
        return argument
    return struct.pack("<f" if isinstance(argument, float) else "<i", argument)


def compile_twin(workload: Workload, ours: Kernel, folder: Path) -> Kernel:
    """A twin binds the kernel's buffers in order, and takes its values in order as push constants."""
    buffers = [argument for argument in ours.entry["args"] if argument["kind"] == "buffer"]
    values = len(ours.entry["args"]) - len(buffers)
    entry = {
        "symbol": "main",
        "workgroup_size": workload.workgroup_size,
        "features": [],
        "args": [buffer | {"set": 0, "binding": index} for index, buffer in enumerate(buffers)]
        + [{"kind": "value", "offset": 4 * index, "size": 4} for index in range(values)],
        "params": {"kind": "push_constant", "size": 4 * values} if values else None,
        "internal": [],
    }
    source = folder / "kernel.comp"
    source.write_bytes(workload.twin.read_bytes())
    return Kernel("spirv", through_glslang(source, entry).replace(folder / "kernel.spv"), entry)


def compile_pair(workload: Workload, flags: Sequence[str], folder: Path) -> Pair:
    our_folder, twin_folder = folder / workload.name / "ours", folder / workload.name / "twin"
    our_folder.mkdir(parents=True, exist_ok=True)
    twin_folder.mkdir(exist_ok=True)
    # The twins take their values as push constants too.
    options = ["--push-constants", *workload.flags, *flags]
    ours = compile_kernel(workload.source, workload.name, workload.workgroup_size, "spirv", options, our_folder)
    twin = compile_twin(workload, ours, twin_folder)
    return Pair(workload, (ours, twin), [encode(argument) for argument in workload.data()])


def count_differences(ours: bytes, theirs: bytes, tolerance: float) -> int:
    if ours == theirs:
        return 0
    words = zip(array("I", ours), array("I", theirs), array("f", ours), array("f", theirs), strict=True)
    # Small integers look like subnormal floats, and must be equal.
    return sum(a != b and not (b >> 23 and abs(x - y) < tolerance * max(abs(y), 1)) for a, b, x, y in words)


def check(pairs: Sequence[Pair], driver: str) -> None:
    for pair in pairs:
        workload = pair.workload
        ours, theirs = (launch(side, pair.arguments, workload.groups, driver) for side in pair.sides)
        if theirs == pair.arguments:
            raise Failure(f"{workload.name}: the twin wrote nothing")
        for index, (got, want) in enumerate(zip(ours, theirs, strict=True)):
            differing, words = count_differences(got, want, workload.tolerance), len(want) // 4
            if differing > workload.strays * words:
                raise Failure(f"{workload.name}: {differing} of {words} words of argument {index} are not the twin's")
    print(f"{len(pairs)} kernels agree with their twins on {driver}.\n")


def ask_device(options: Sequence[object], jobs: Sequence[Path], environment: Mapping[str, str]) -> Any:
    return json.loads(call("run", tools.BUILD / "unpoint-dispatch", *options, *jobs, env=environment))


def keep_listings(kernel: Kernel, listings: Mapping[str, str]) -> None:
    folder = kernel.shader.parent
    call("disassemble", tools.find("spirv-dis"), kernel.shader, "-o", folder / "kernel.spvasm")
    for name, text in listings.items():
        (folder / f"{name.split()[0].lower()}.txt").write_text(text)


def compare_machine_code(pairs: Sequence[Pair], keep: bool) -> None:
    jobs = [job for pair in pairs for job in pair.jobs()]
    answers = iter(ask_device(["--listings" if keep else "--statistics"], jobs, RADV))
    others = {"VGPRs": "VGPRs", "Scratch bytes": "Scratch size"}
    rows, ratios = [], []
    for pair in pairs:
        codes = [next(answers) for _ in pair.sides]
        if keep:
            for side, code in zip(pair.sides, codes, strict=True):
                keep_listings(side, code["listings"])
        ours, twin = (code["statistics"] for code in codes)
        ratios.append(ours["Instructions"] / twin["Instructions"])
        figures = [f"{ours[name]} / {twin[name]}" for name in ("Instructions", *others.values())]
        rows.append([pair.workload.file, f"{ratios[-1]:.2f}", *figures])
    rows.append(["Geometric mean", f"{geometric_mean(ratios):.2f}"])
    print_table("Code for an AMD GPU: ours / the twin's", ["Kernel", "Ratio", "Instructions", *others], rows)


def compare_times(pairs: Sequence[Pair], title: str, clock: str, environment: Mapping[str, str], rounds: int) -> None:
    """The ratio is the median over rounds, since a busy machine slows both sides of one round alike."""
    rows, ratios = [], []
    for pair in pairs:
        # Where a process's buffers happen to lie can double a time, so each has only a few rounds.
        turns = min(rounds, ROUNDS_IN_A_PROCESS)
        runs = [ask_device(["--time", turns], pair.jobs(), environment) for _ in range(rounds // turns)]
        ours, twin = ([timing[clock] * 1e3 for run in runs for timing in run[side]] for side in (0, 1))
        ratios.append(median(a / b for a, b in zip(ours, twin, strict=True)))
        rows.append([pair.workload.file, f"{ratios[-1]:.2f}", f"{median(ours):.3g}", f"{median(twin):.3g}"])
    rows.append(["Geometric mean", f"{geometric_mean(ratios):.2f}"])
    print_table(title, ["Kernel", "Ratio", "Ours, ms", "Twin, ms"], rows)


def time_on_lavapipe(pairs: Sequence[Pair], rounds: int) -> None:
    one_thread = tools.driver_environment("lavapipe") | {"LP_NUM_THREADS": "0"}
    compare_times(pairs, "CPU time of a dispatch on lavapipe", "processor", one_thread, rounds)


def time_on_gpu(pairs: Sequence[Pair], rounds: int) -> None:
    """The default device is a GPU if there is one."""
    if tools.gpu():
        pairs = [pair.for_gpu() for pair in pairs]
        check(pairs, "gpu")
        compare_times(pairs, "Time of a dispatch on the GPU", "device", {}, rounds)
    else:
        print("This machine has no GPU to time.\n")
