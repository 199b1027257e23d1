"""The compiler's own time and memory: beside clang's, by pass, and as programs grow."""

import os
import re
import shlex
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from generators import Generator
from harness import tools
from harness.process import Failure
from suites import piglit
from tables import print_table
from workloads import Workload

Command = Sequence[object]
# A program's peak memory includes its parent's from before `exec`, so the parent has to be small.
GNU_TIME = "/usr/bin/time"


@dataclass(frozen=True)
class Cost:
    milliseconds: float  # of all threads together
    megabytes: float


def run_quietly(command: Command, log: Path) -> float:
    """Returns the CPU time in milliseconds."""
    words = [str(word) for word in command]
    errors = (os.POSIX_SPAWN_OPEN, 2, str(log), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
    _, status, usage = os.wait4(os.posix_spawnp(words[0], words, os.environ, file_actions=[errors]), 0)
    if status:
        raise Failure(f"{shlex.join(words)}\n{log.read_text()[:500]}")
    return (usage.ru_utime + usage.ru_stime) * 1e3


def costs_in_turns(commands: Sequence[Command], rounds: int, folder: Path) -> list[Cost]:
    """Each command's least time, which is the one that other programs disturbed least."""
    log, peak = folder / "log", folder / "peak"
    times, megabytes = [], []
    for command in commands:
        times.append([run_quietly([GNU_TIME, "--format=%M", f"--output={peak}", *command], log)])
        megabytes.append(int(peak.read_text()) * 1024 / 1e6)
    for _ in range(rounds - 1):
        for taken, command in zip(times, commands, strict=True):
            taken.append(run_quietly(command, log))
    return [Cost(min(taken), memory) for taken, memory in zip(times, megabytes, strict=True)]


def unpoint(source: Path, output: Path, *flags: object) -> Command:
    return [tools.BUILD / "unpoint", "compile", source, "-o", output, *flags]


def beside_clang(source: Path, flags: Sequence[str], rounds: int, folder: Path) -> list[Cost]:
    clang = ["clang-22", "--target=spir64", "-O2", "-emit-llvm", "-c", source, "-o", folder / "k.bc", *flags]
    return costs_in_turns([unpoint(source, folder / "k.spv", *flags), clang], rounds, folder)


def piglit_sample(every: int) -> list[Path]:
    """Files that are whole programs, need no flags, and have a test that the suite runs."""
    tested = {test.name.partition("#")[0] for test in piglit.tests([])}
    files = [path for path in sorted(piglit.FOLDER.rglob("*.cl")) if path.name in tested]
    special = piglit.UNSUPPORTED_KEYS | {"build_options", "program_source_file"}

    def is_plain(test: piglit.Section) -> bool:
        needs_flags = "NULL" in str(test.get("arg_in")) or int(test.get("clc_version_min", ["10"])[0]) >= 20
        return not (needs_flags or special & test.keys() or "int64" in str(test.get("require_device_extensions")))

    return [path for path in files if all(map(is_plain, piglit.sections(path)))][::every]


def compare_with_clang(workloads: Sequence[Workload], every: int, rounds: int, folder: Path) -> None:
    def row(name: str, measured: Sequence[list[Cost]]) -> list[str]:
        ours, clang = (
            Cost(geometric_mean(cost.milliseconds for cost in side), geometric_mean(cost.megabytes for cost in side))
            for side in zip(*measured, strict=True)
        )
        times = f"{ours.milliseconds:.1f} / {clang.milliseconds:.1f}"
        ratio = ours.milliseconds / clang.milliseconds
        return [name, f"{ratio:.2f}", times, f"{ours.megabytes:.0f} / {clang.megabytes:.0f}"]

    opencl = [workload for workload in workloads if workload.source.suffix == ".cl"]
    own = {workload.file: beside_clang(workload.source, workload.flags, rounds, folder) for workload in opencl}
    sample: dict[str, list[Cost]] = {}
    for path in piglit_sample(every):
        try:
            sample[path.name] = beside_clang(path, [], rounds, folder)
        except Failure as failure:
            print(f"Left out of the sample: {failure}", file=sys.stderr)
    worst = sorted(sample, key=lambda name: sample[name][1].milliseconds / sample[name][0].milliseconds)[:3]
    rows = [row(name, [costs]) for name, costs in own.items()]
    rows += [row(f"{len(sample)} files of Piglit", [*sample.values()])]
    rows += [row(f"The worst of those: {name}", [sample[name]]) for name in worst]
    rows += [row("Geometric mean of all", [*own.values(), *sample.values()])]
    print_table("Compiling OpenCL C: ours / clang's", ["File", "Ratio", "CPU ms", "Peak MB"], rows)


def measure_headers(rounds: int, folder: Path) -> None:
    """`compile` keeps no result, so it does the same work as after an edit."""
    source = Path(__file__).parent / "kernels/headers.cpp"
    include = tools.ROOT / "guest/include"
    clang = ["clang++-22", "-std=c++20", "-O2", "-emit-llvm", "-c", f"-I{include}", source, "-o", folder / "k.bc"]
    ours = unpoint(source, folder / "k.spv")
    kept, fresh = folder / "kept headers", folder / "fresh headers"
    empties = ["sh", "-c", 'rm -rf "$0" && exec "$@"', fresh]
    commands: dict[str, Command] = {
        "With the cache off": ["env", "UNPOINT_CACHE_BYTES=0", *ours],
        "The first time": [*empties, "env", f"UNPOINT_CACHE={fresh}", *ours],
        "Afterwards": ["env", f"UNPOINT_CACHE={kept}", *ours],
    }
    theirs, *costs = costs_in_turns([clang, *commands.values()], rounds, folder)
    rows = [
        [name, f"{cost.milliseconds / theirs.milliseconds:.2f}", f"{cost.milliseconds:.0f} / {theirs.milliseconds:.0f}"]
        for name, cost in zip(commands, costs, strict=True)
    ]
    print_table("C++ with four standard headers: ours / clang's", ["Compile", "Ratio", "CPU ms"], rows)


def measure_maths(rounds: int, folder: Path) -> None:
    expressions = ["x[i] * x[i + 1]", "sin(x[i]) + pow(x[i], x[i + 1])"]
    sources = [folder / f"maths-{index}.cl" for index in range(len(expressions))]
    for source, expression in zip(sources, expressions, strict=True):
        source.write_text(f"kernel void k(global float *x) {{ size_t i = get_global_id(0); x[i] = {expression}; }}\n")
    costs = costs_in_turns([unpoint(source, folder / "k.spv") for source in sources], rounds, folder)
    rows = [
        [f"`{expression}`", f"{cost.milliseconds:.1f}", f"{cost.milliseconds / costs[0].milliseconds:.2f}"]
        for expression, cost in zip(expressions, costs, strict=True)
    ]
    print_table("The cost of the maths library", ["A kernel that computes", "CPU ms", "Ratio"], rows)


def costs_by_pass(command: Command, folder: Path) -> dict[str, Cost]:
    """For each pass, the time of all its runs, and how much they raised the peak."""
    log = folder / "log"
    run_quietly([*command, "--time-passes"], log)
    times: dict[str, float] = defaultdict(float)
    growth: dict[str, float] = defaultdict(float)
    before = 0.0
    for time, peak, name in re.findall(r"^ +[\d.]+ +([\d.]+) +([\d.]+)  (\S+)$", log.read_text(), re.MULTILINE)[:-1]:
        times[name] += float(time)
        growth[name] += max(float(peak) - before, 0)
        before = max(before, float(peak))
    return {name: Cost(times[name], growth[name]) for name in times}


def profile_passes(workloads: Sequence[Workload], folder: Path) -> None:
    profiles = [costs_by_pass(unpoint(load.source, folder / "k.spv", *load.flags), folder) for load in workloads]
    means = {
        name: Cost(
            sum(profile[name].milliseconds for profile in profiles if name in profile) / len(profiles),
            sum(profile[name].megabytes for profile in profiles if name in profile) / len(profiles),
        )
        for profile in profiles
        for name in profile
    }
    slowest = sorted(means, key=lambda name: -means[name].milliseconds)
    groups = {name: [name] for name in slowest[:8]} | {f"{len(slowest) - 8} others": slowest[8:]}
    rows = [
        [label, f"{sum(means[n].milliseconds for n in names):.2f}", f"{sum(means[n].megabytes for n in names):.1f}"]
        for label, names in groups.items()
    ]
    print_table("The mean cost of a kernel, by pass", ["Pass", "CPU ms", "MB added to the peak"], rows)


def measure_growth(generators: Sequence[Generator], rounds: int, folder: Path) -> None:
    rows = []
    for generator in generators:
        sizes = (generator.small, 10 * generator.small)
        sources = [folder / f"{generator.name}-{size}.c" for size in sizes]
        for source, size in zip(sources, sizes, strict=True):
            source.write_text(generator.program(size))
        for extension in ("spv", "wgsl"):
            commands = [unpoint(source, folder / f"k.{extension}", "--entry", "k") for source in sources]
            small, large = costs_in_turns(commands, rounds, folder)
            rows.append(
                [
                    f"{generator.name}, .{extension}",
                    f"{sizes[0]:,}",
                    f"{large.milliseconds / small.milliseconds:.1f}",
                    f"{large.megabytes / small.megabytes:.1f}",
                    f"{small.milliseconds:.0f} / {large.milliseconds:.0f}",
                    f"{small.megabytes:.0f} / {large.megabytes:.0f}",
                ]
            )
    header = ["Program", "Size", "Time ratio", "Memory ratio", "CPU ms", "Peak MB"]
    print_table("Growth: a program / ten times as much", header, rows)
