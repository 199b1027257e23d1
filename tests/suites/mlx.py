"""Compiles and validates the kernels of MLX's Metal library, as Apple's compiler built them. Nothing runs."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from harness import metallib, tools
from harness.process import Failure, call
from harness.suite import Check, Setting
from harness.targets import TARGETS, Entry, validate_on_dawn

# Values such as MLX's host code would give. A `bool` is true, which keeps the most code, and any other constant is 0.
CONSTANTS = {
    "ker_h": 3,
    "ker_w": 3,
    "str_h": 1,
    "str_w": 1,
    "tgp_h": 8,
    "tgp_w": 8,
    "blocks": 64,
    "elems_per_thread_": 8,
    "radix_8_steps_": 1,
    "radix_4_steps_": 1,
    "rader_m_": 1,
    "rader_4_steps_": 2,
}


def check_kernel(library: Path, name: str, constants: Mapping[str, object], setting: Setting, folder: Path) -> Entry:
    """Returns the kernel's reflection."""
    unpoint = tools.BUILD / "unpoint"
    (declared,) = json.loads(call("inspect", unpoint, "inspect", library, "--entry", name, "--json"))["entries"]
    options = ["--entry", name, "--workgroup-size", declared.get("max_invocations", 64), *setting.flags]
    for constant in declared.get("constants", []):
        value = constants.get(constant["name"], "true" if constant["type"] == "bool" else 0)
        options += ["--constant", f"{constant['index']}={value}"]

    target = TARGETS[setting.target]
    shader, reflection = folder / f"kernel{target.extension}", folder / "kernel.json"
    call("compile", unpoint, "compile", library, "-o", shader, "--reflect", reflection, *options)
    (entry,) = json.loads(reflection.read_text())["entries"]
    if setting.target == "wgsl":
        validate_on_dawn(shader)
    else:
        target.prepare(shader, entry)
    listed = [(argument["name"], argument["slot"]) for argument in declared["args"]]
    if unknown := [argument for argument in entry["args"] if (argument["name"], argument["slot"]) not in listed]:
        raise Failure(f"reflect: inspect does not list {unknown}")
    return dict(entry)


def check_mlx_kernel(name: str, setting: Setting, folder: Path) -> None:
    """An optimizer that takes some code for undefined leaves a valid shader that does nothing."""
    entry = check_kernel(tools.MLX_LIBRARY, name, CONSTANTS, setting, folder)
    if all(argument.get("access") != "read_write" for argument in entry["args"]):
        raise Failure("reflect: the kernel writes to no buffer")


def tests(patterns: Sequence[str]) -> list[Check]:
    if not tools.MLX_LIBRARY.exists():
        raise SystemExit("MLX is not installed; run `scripts/setup.sh test`")
    return [
        Check(name, partial(check_mlx_kernel, name))
        for name in sorted(metallib.function_names(tools.MLX_LIBRARY))
        if not patterns or any(re.search(pattern, name) for pattern in patterns)
    ]
