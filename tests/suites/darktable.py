"""The OpenCL kernels of darktable, unchanged. They are compiled and validated, but not run."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from harness import tools
from harness.suite import Check, Setting, compile_only

FOLDER = tools.CACHE / "darktable"
WORKGROUP_SIZE, LOCAL_BYTES = (8, 8, 1), 4096


def kernels(source: Path) -> Iterator[tuple[str, list[str]]]:
    """Each kernel's name and parameters."""
    text = re.sub(r"//.*|/\*[\s\S]*?\*/|#if 0[\s\S]*?#e(?:lse|ndif)", "", source.read_text(errors="replace"))
    for name, parameters in re.findall(r"kernel\s+void\s+(\w+)\s*\(([^{]*)\)\s*\{", text):
        yield name, parameters.split(",")


def check(source: Path, name: str, parameters: list[str], setting: Setting, folder: Path) -> None:
    local = [index for index, parameter in enumerate(parameters) if re.search(r"\b(__)?local\b", parameter)]
    flags = ["-w", f"-I{FOLDER}", *(f"--local={index}={LOCAL_BYTES}" for index in local)]
    compile_only(source, name, WORKGROUP_SIZE, flags, setting, folder)


def tests(patterns: Sequence[str]) -> list[Check]:
    """Those whose name, such as `nlmeans.cl/nlmeans_init`, matches one of the regular expressions."""
    if not FOLDER.exists():
        raise SystemExit("darktable's kernels are not installed; run `scripts/setup.sh test`")
    found = [
        Check(f"{source.name}/{name}", partial(check, source, name, parameters))
        for source in sorted(FOLDER.glob("*.cl"))
        for name, parameters in kernels(source)
    ]
    return [test for test in found if re.search("|".join(patterns), test.name)]
