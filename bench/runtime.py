"""What the runtime adds to a launch, and what its cache saves."""

import re
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

from harness import tools
from harness.process import call
from tables import print_table

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent


def software_driver() -> str:
    return "lavapipe" if "lavapipe" in tools.drivers() else "swiftshader"


def time_launches(what: str, command: Sequence[Path], driver: str, rounds: int) -> None:
    """The command is a program that takes turns with direct_host.h."""
    settings: dict[str, dict[str, str]] = {"As it comes": {}}
    if driver == "lavapipe":
        # Waking its workers takes so long that it hides what the host spends.
        settings["Without workers"] = {"LP_NUM_THREADS": "0"}
    rows = []
    for name, setting in settings.items():
        lines = call("run", *command, rounds, env=tools.driver_environment(driver) | setting).splitlines()
        ours, direct = zip(*(map(float, line.split()) for line in lines), strict=True)
        ratio = statistics.median(one / other for one, other in zip(ours, direct, strict=True))
        rows.append([name, f"{ratio:.2f}", *(f"{1e3 * statistics.median(side):.2f}" for side in (ours, direct))])
    print_table(f"1,000 {what}", [driver, "Ratio", "Unpoint, ms", "Vulkan alone, ms"], rows)


def measure_launches(driver: str, rounds: int, folder: Path) -> None:
    source, spirv, host = HERE / "kernels/mix.c", folder / "mix.spv", folder / "launches"
    call("compile", tools.BUILD / "unpoint", "compile", source, "--push-constants", "-o", spirv)
    headers = [f"-I{ROOT / 'include'}", f"-I{ROOT / 'tests/harness'}"]
    libraries = [f"-L{tools.BUILD}", f"-Wl,-rpath,{tools.BUILD}", "-lunpoint", "-lvulkan", "-static-libstdc++"]
    call("build", tools.find("clang++"), "-std=c++20", "-O2", *headers, HERE / "launches.cpp", *libraries, "-o", host)
    time_launches("small launches", [host, source, spirv], driver, rounds)


def run_raytracer(driver: str, cache: Path) -> tuple[float, float, float]:
    """The milliseconds of the process, the compiler and the driver. One pixel takes next to nothing."""
    env = tools.driver_environment(driver) | {"UNPOINT_CACHE": str(cache), "MESA_SHADER_CACHE_DIR": str(cache)}
    env["UNPOINT_CACHE_BYTES"] = str(1 << 28)
    arguments = ["--threads=1,1", "--arg=image=zeros:16", "--arg=width=1", "--arg=height=1", "--arg=samples=1"]
    start = time.perf_counter()
    text = call("run", tools.BUILD / "unpoint", "run", ROOT / "examples/raytracer.cpp", *arguments, "--time", env=env)
    compiler, in_driver = re.findall(rb"(?:Compiler|Driver) time: ([\d.]+)", text)
    return 1e3 * (time.perf_counter() - start), float(compiler), float(in_driver)


def measure_cache(driver: str, rounds: int, folder: Path) -> None:
    pairs = [[run_raytracer(driver, folder / f"cache{number}") for _ in range(2)] for number in range(rounds)]
    first, second = ([statistics.median(pair[n][part] for pair in pairs) for part in range(3)] for n in range(2))
    print(f"| The ray tracer on {driver}, ms | Whole run | Compiler | Driver |\n|---|---|---|---|")
    for name, times in (("First run", first), ("Second run", second)):
        print(f"| {name} | {' | '.join(f'{taken:.0f}' for taken in times)} |")
    print(f"| Ratio | {' | '.join(f'{later / earlier:.2f}' for earlier, later in zip(first, second, strict=True))} |\n")


def measure(rounds: int, folder: Path) -> None:
    driver = software_driver()
    measure_launches(driver, rounds, folder)
    measure_cache(driver, max(rounds // 5, 1), folder)
