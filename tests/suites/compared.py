"""The kernels of tests/cases through `unpoint run --compare`, which must find that the device and the CPU agree."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from harness import tools
from harness.process import Failure, Skip, call, require
from harness.suite import Check, Setting

from . import cases


def compare(source: Path, setting: Setting, folder: Path) -> None:
    if source.suffix == ".rs":
        require("rustc")
    text = source.read_text()
    if excluded := set(cases.directive("EXCLUDE", text)) & {*setting.flags, *setting.drivers}:
        raise Skip(f"the test excludes {min(excluded)}")
    threads = cases.GROUPS * cases.WORKGROUP_SIZE
    data = random.Random(source.name).randbytes(threads * cases.BYTES_PER_THREAD)
    (folder / "in").write_bytes(data)
    launch = [f"--threads={threads}", f"--arg=0=zeros:{len(data)}", f"--arg=1={folder / 'in'}"]
    command = ["run", str(source), "--entry=k", "--compare", *launch, *cases.directive("FLAGS", text), *setting.flags]
    for driver in setting.drivers:
        variables = [f"{name}={value}" for name, value in tools.driver_environment(driver).items()]
        said = call("run", "env", *variables, "UNPOINT_CACHE_BYTES=0", tools.BUILD / "unpoint", *command)
        if b"The CPU agrees" not in said:
            raise Failure(f"compare: {said!r}")


def tests(items: Sequence[str]) -> list[Check]:
    return [Check(f"{file.parent.name}/{file.name}", partial(compare, file)) for file in cases.sources(items)]
