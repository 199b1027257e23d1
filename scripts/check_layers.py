#!/usr/bin/env python3
"""Checks that the includes under a folder, by default src/, run the one way that its layers.toml allows."""

import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

Reach = dict[str, set[str]]


def read_layers(table: Path) -> Reach:
    """For each part, all that it may include."""
    reach: Reach = {}
    for part, used in tomllib.loads(table.read_text(encoding="utf-8")).items():
        if later := [name for name in used if name not in reach]:
            sys.exit(f"{table}: '{part}' names '{later[0]}', which is not above it")
        reach[part] = {part}.union(*(reach[name] for name in used))
    return reach


def part_of(file: Path, reach: Reach) -> str | None:
    names = (path.as_posix() for path in (file, file.with_suffix(""), file.parent))
    return next((name for name in names if name in reach), None)


def faults(root: Path, reach: Reach) -> Iterator[str]:
    for file in sorted(path for path in root.rglob("*") if path.suffix in (".cpp", ".h")):
        own = part_of(file.relative_to(root), reach)
        if not own:
            yield f"{file}: its folder is not in layers.toml"
            continue
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            include = re.match(r'#include "(.+)"', line)
            other = part_of(Path(include[1]), reach) if include else None
            if other and other not in reach[own]:
                yield f"{file}:{number}: '{own}' may not include from '{other}'"


def main() -> None:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1] / "src"
    if found := list(faults(root, read_layers(root / "layers.toml"))):
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
