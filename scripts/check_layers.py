#!/usr/bin/env python3
"""Checks that the includes under a folder, by default src/, are just those that its layers.toml lists."""

import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

Layers = dict[str, set[str]]


def read_layers(table: Path) -> Layers:
    """For each part, the others that it includes."""
    layers: Layers = {}
    for part, used in tomllib.loads(table.read_text(encoding="utf-8")).items():
        if later := [name for name in used if name not in layers]:
            sys.exit(f"{table}: '{part}' names '{later[0]}', which is not above it")
        layers[part] = set(used)
    return layers


def part_of(file: Path, layers: Layers) -> str | None:
    names = (path.as_posix() for path in (file, file.with_suffix(""), file.parent))
    return next((name for name in names if name in layers), None)


def faults(root: Path, layers: Layers) -> Iterator[str]:
    unused = {part: set(used) for part, used in layers.items()}
    for file in sorted(path for path in root.rglob("*") if path.suffix in (".cpp", ".h")):
        own = part_of(file.relative_to(root), layers)
        if not own:
            yield f"{file}: its folder is not in layers.toml"
            continue
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            include = re.match(r'#include "(.+)"', line)
            other = part_of(Path(include[1]), layers) if include else None
            if other in layers[own]:
                unused[own].discard(other)
            elif other and other != own:
                yield f"{file}:{number}: '{own}' may not include from '{other}'"
    for part, names in unused.items():
        for name in sorted(names):
            yield f"{root / 'layers.toml'}: '{part}' names '{name}', but includes nothing from it"


def main() -> None:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1] / "src"
    if found := list(faults(root, read_layers(root / "layers.toml"))):
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
