"""variables.py REFLECTION: prints the inputs and outputs of each entry point, one to a line."""

import json
import sys
from pathlib import Path

for entry in json.loads(Path(sys.argv[1]).read_text())["entries"]:
    print(entry["name"])
    for direction in ["in", "out"]:
        for variable in entry.get(f"{direction}puts", []):
            details = [variable[key] for key in ["location", "builtin", "interpolation", "sampling"] if key in variable]
            print(f"{direction} {variable['name']}: {variable['number']}{variable['lanes']}", *details)
