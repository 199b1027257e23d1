"""all_targets.py SOURCE STEM TARGET[,TARGET] [FLAG...]: compiles the stages for each target, and has them validated.

Writes STEM.EXTENSION and STEM.TARGET.json. GLSL gets a file for each entry point, and STEM.glsl is all of them.
"""

import json
import sys
from pathlib import Path

from harness import targets, tools
from harness.process import Failure, call

source, stem, names, *flags = sys.argv[1:]


def compile_and_validate(name, shader, *more):
    reflection = Path(f"{stem}.{name}.json")
    command = ["compile", source, "-o", shader, "--reflect", reflection, "--verify-each", *flags, *more]
    call("compile", tools.BUILD / "unpoint", *command)
    entries = json.loads(reflection.read_text())["entries"]
    # A module declares the capabilities of all of its stages.
    whole = {
        key: [item for entry in entries for item in entry[key]] for key in ("features", "args", "inputs", "outputs")
    }
    for entry in entries[-1:] if name in ("spirv", "wgsl") else entries:
        targets.TARGETS[name].prepare(shader, entry | whole)
    if name == "wgsl":
        targets.run_on_dawn(shader, "swiftshader")
    return entries


for name in targets.LANGUAGES if names == "all" else names.split(","):
    shader = Path(stem + targets.TARGETS[name].extension)
    try:
        if name != "glsl":
            entries = compile_and_validate(name, shader)
            continue
        parts = {
            entry["name"]: Path(f"{stem}.{entry['name']}.glsl") for entry in entries
        }  # as an earlier target lists them
        for entry, part in parts.items():
            compile_and_validate(name, part, "--entry", entry)
        shader.write_text("".join(part.read_text() for part in parts.values()))
    except Failure as failure:
        sys.exit(f"{shader}: {failure}")
