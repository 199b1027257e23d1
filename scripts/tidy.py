#!/usr/bin/env python3
"""Runs clang-tidy on the given sources, or on all that build/ compiles.

Most of clang-tidy's time goes into indexing LLVM's headers, again for each source. So the sources of a folder are read
as one translation unit wherever their private names allow. A unit that fails is halved until its sources stand alone,
and only what is found in a source that stands alone is reported.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
LARGEST_UNIT = 16
# At namespace scope, which clang-format does not indent: a type, or else a function or variable.
DEFINED_NAME = re.compile(
    r"^(?!namespace)(?=\w)(?:.*?\b(?:struct|class|enum) (?!class)(\w+) [{:f]|.*?[ *&](\w+) ?[(=[{])", re.M
)
# misc-unused-using-decls looks only at the main file.
USING_DECLARATION = re.compile(r"^using [\w:]+;", re.M)


@dataclass
class Unit:
    sources: list[Path]  # the first is the main file
    names: set[str]


def compiled_sources() -> list[Path]:
    files = {Path(command["file"]).resolve() for command in json.loads((BUILD / "compile_commands.json").read_text())}
    return sorted(file for file in files if not file.is_relative_to(BUILD.resolve()))


def gather(sources: Sequence[Path]) -> list[list[Path]]:
    texts = {source: source.read_text(encoding="utf-8") for source in sources}
    must_lead = {source for source in sources if USING_DECLARATION.search(texts[source])}
    units: list[Unit] = []
    for source in sorted(sources, key=lambda source: source not in must_lead):
        names = {"".join(groups) for groups in DEFINED_NAME.findall(texts[source])}
        fitting = [
            unit
            for unit in units
            if unit.sources[0].parent == source.parent
            and len(unit.sources) < LARGEST_UNIT
            and unit.names.isdisjoint(names)
        ]
        if fitting and source not in must_lead:
            fitting[0].sources.append(source)
            fitting[0].names |= names
        else:
            units.append(Unit([source], names))
    return sorted((unit.sources for unit in units), key=len, reverse=True)


def findings(sources: Sequence[Path]) -> str:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".h") as others:
        others.writelines(f'#include "{source}" // NOLINT(bugprone-suspicious-include)\n' for source in sources[1:])
        others.flush()
        command = ["clang-tidy-22", f"-p={BUILD}", "--quiet", f"--extra-arg=-include{others.name}", str(sources[0])]
        result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode == 0:
        return ""
    if len(sources) == 1:
        return result.stdout or f"{sources[0]}: clang-tidy failed\n{result.stderr}"
    middle = len(sources) // 2
    return findings(sources[:middle]) + findings(sources[middle:])


def main() -> None:
    sources = [Path(name).resolve() for name in sys.argv[1:]] or compiled_sources()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        found = "".join(pool.map(findings, gather(sources)))
    sys.exit(found or None)


if __name__ == "__main__":
    main()
