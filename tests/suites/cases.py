"""The kernels in tests/cases. Each defines `k(out, in)`, and has 16 words of either buffer for each thread.

A comment can hold `FLAGS: ...` for both compilers, or `EXCLUDE: ...` with targets and flags under which it cannot work.
Those in `slow/` take a driver long to compile, and run only when they are named.
"""

import random
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from harness import tools
from harness.cpu import against_cpu
from harness.process import require
from harness.suite import Experiment, Test

FOLDER = tools.ROOT / "tests/cases"
SUFFIXES = {".c", ".cpp", ".ll", ".rs"}
GROUPS, WORKGROUP_SIZE, BYTES_PER_THREAD = 4, 64, 64


def directive(name: str, text: str) -> list[str]:
    return [word for line in re.findall(rf"^(?://|;) {name}:(.*)", text, re.MULTILINE) for word in line.split()]


def prepare(source: Path, folder: Path) -> Experiment:
    if source.suffix == ".rs":
        require("rustc")
    text = source.read_text()
    data = random.Random(source.name).randbytes(GROUPS * WORKGROUP_SIZE * BYTES_PER_THREAD)
    trial = against_cpu(source, [bytes(len(data)), data], GROUPS, WORKGROUP_SIZE, folder, directive("FLAGS", text))
    trial.excluded = frozenset(directive("EXCLUDE", text))
    return trial


def sources(items: Sequence[str]) -> list[Path]:
    roots = [Path(item).resolve(strict=True) for item in items] or [FOLDER]
    files = [file for root in roots for file in [root, *sorted(root.rglob("*"))] if file.suffix in SUFFIXES]
    return [file for file in files if items or file.parent.name != "slow"]


def tests(items: Sequence[str]) -> list[Test]:
    return [Test(f"{file.parent.name}/{file.name}", partial(prepare, file)) for file in sources(items)]
