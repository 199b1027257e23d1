"""Whole CUDA programs, built by unpoint-nvcc and run on a driver."""

import os
import re
import shutil
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path

from harness import tools
from harness.process import Failure, Skip, call
from harness.suite import Check, Setting

NVCC = tools.BUILD / "unpoint-nvcc"
PROGRAMS = tools.ROOT / "tests/cuda"
SAMPLES = tools.CACHE / "cuda-samples"
SAMPLE_LIST = Path(__file__).with_name("cuda_samples.txt")
THRUST = tools.CACHE / "thrust"
THRUST_EXCLUSIONS = {
    "cuda/async_reduce": "Clang refuses its call of `thrust::reduce` in a kernel",
    "minimal_custom_backend": "only the CPU's back end builds `transform` on `for_each`, which this prints",
    "monte_carlo_disjoint_sequences": "it prints a sum of floats, which the back ends add in different orders",
}
CUB = tools.CACHE / "cub/examples"
TIME = re.compile(r"\d ?(ms|milliseconds|MPixel/s)\b")
SECONDS = int(os.environ.get("UNPOINT_CUDA_SECONDS", "240"))


def checks(names: Iterable[str], patterns: Sequence[str], run: Callable[[str, Setting, Path], None]) -> list[Check]:
    chosen = [name for name in sorted(names) if not patterns or any(re.search(it, name) for it in patterns)]
    return [Check(name, partial(run, name)) for name in chosen]


def run_program(program: Path, arguments: Sequence[str], driver: str) -> str:
    environment = tools.driver_environment(driver)
    output = call("run", program, *arguments, cwd=program.parent, env=environment, timeout=SECONDS)
    return output.decode(errors="replace")


def build(sources: Sequence[Path], setting: Setting, folder: Path) -> Path:
    flags = [f"-Xunpoint={flag}" for flag in setting.flags]
    call("build", NVCC, "-w", f"-I{sources[0].parent}", *flags, *sources, "-o", folder / "program")
    return folder / "program"


def check_own(name: str, setting: Setting, folder: Path) -> None:
    program = build([PROGRAMS / name], setting, folder)
    for driver in setting.drivers:
        if not run_program(program, [], driver).endswith("passed\n"):
            raise Failure(f"[{driver}] it did not reach its end")


def programs(patterns: Sequence[str]) -> list[Check]:
    return checks((path.name for path in PROGRAMS.iterdir() if path.suffix in (".cu", ".hip")), patterns, check_own)


def sample_rows() -> dict[str, str]:
    lines = [line for line in SAMPLE_LIST.read_text().splitlines() if line and not line.startswith("#")]
    return {name: rest for name, _, rest in (line.partition(" ") for line in lines)}


def sample_arguments(name: str) -> list[str]:
    return [word for word in sample_rows()[name].split() if word != "+"]


def build_sample(name: str, folder: Path) -> Path:
    """Returns the program, which lies beside a copy of its sources."""
    own = folder / "Samples/group" / name
    shutil.copytree(next(SAMPLES.glob(f"Samples/*/{name}")), own)
    (folder / "Common").symlink_to(SAMPLES / "Common")
    call("build", "make", "--silent", f"NVCC={NVCC}", "SMS=80", cwd=own)
    return own / name


def check_sample(name: str, setting: Setting, folder: Path) -> None:
    rest = sample_rows()[name]
    if rest.startswith("!"):
        raise Skip(rest[1:].strip())
    if setting.drivers[0] == "swiftshader" and "lavapipe" not in tools.drivers() and "+" not in rest.split():
        raise Skip("it has been run only on lavapipe")
    output = run_program(build_sample(name, folder), sample_arguments(name), setting.drivers[0])
    if verdict := re.search(r".*(FAIL|[Ww]aiv).*", output):
        raise Failure(f"run: {verdict[0]}")


def samples(patterns: Sequence[str]) -> list[Check]:
    return checks(sample_rows(), patterns, check_sample)


def check_thrust(name: str, setting: Setting, folder: Path) -> None:
    if name in THRUST_EXCLUSIONS:
        raise Skip(THRUST_EXCLUSIONS[name])
    sources = sorted((THRUST / name).glob("*.c[up]*")) or [THRUST / f"{name}.cu"]
    printed = run_program(build(sources, setting, folder), [], setting.drivers[0])
    if name.startswith("cuda/"):  # these have no other back end, and assert their own results
        return
    on_cpu = ["-xc++", "-std=gnu++17", "-w", "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP", f"-I{THRUST}"]
    call("reference", tools.find("clang++"), *on_cpu, *sources, "-o", folder / "reference")
    expected = call("reference", folder / "reference", cwd=folder).decode()
    for ours, theirs in zip_longest(printed.splitlines(), expected.splitlines()):
        if ours != theirs and not (TIME.search(ours or "") and TIME.search(theirs or "")):
            raise Failure(f"it printed {ours!r}, and the CPU {theirs!r}")


def thrust_examples(patterns: Sequence[str]) -> list[Check]:
    names = [
        str(path.relative_to(THRUST).with_suffix("")) for path in [*THRUST.glob("*.cu"), *THRUST.glob("cuda/*.cu")]
    ]
    return checks([*names, "cpp_integration"], patterns, check_thrust)


def check_cub(name: str, setting: Setting, folder: Path) -> None:
    printed = run_program(build(list(CUB.glob(f"*/example_{name}.cu")), setting, folder), ["--i=1"], setting.drivers[0])
    if "FAIL" in printed or "PASS" not in printed:
        raise Failure(f"run: {printed}")


def cub_examples(patterns: Sequence[str]) -> list[Check]:
    return checks((path.stem.removeprefix("example_") for path in CUB.glob("*/example_*.cu")), patterns, check_cub)
