"""Runs MSL on the CPU, compiled by Clang against a stand-in for Metal's library, with undefined behaviour trapped."""

import json
import re
from pathlib import Path
from typing import Any

from . import tools
from .process import Failure, call

STAND_IN = Path(__file__).with_name("metal_stand_in")
INPUTS = [  # in the order of host.c
    "thread_position_in_grid",
    "thread_position_in_threadgroup",
    "threadgroup_position_in_grid",
    "threadgroups_per_grid",
]
SIMD_INPUTS = [  # likewise
    "threads_per_simdgroup",
    "thread_index_in_simdgroup",
    "simdgroup_index_in_threadgroup",
    "simdgroups_per_threadgroup",
]
DEFAULT_SIMD_WIDTH = 16
FLAGS = ["-Werror", "-Wno-unknown-attributes", "-Wno-tautological-compare", "-Wno-unused-value"]
SANITIZE = ["-fsanitize=undefined,float-cast-overflow", "-fno-sanitize-recover=all"]


def argument_for(parameter: str) -> str:
    """What Metal would pass for one parameter of a kernel."""
    if buffer := re.fullmatch(r"(.+)([*&]) \w+ \[\[buffer\((\d+)\)\]\]", parameter):
        pointee, sigil, slot = buffer.groups()
        return f"{'*' if sigil == '&' else ''}({pointee}*)unpoint_buffers[{slot}]"
    if handle := re.fullmatch(r"(metal::.+) \w+ \[\[(?:texture|sampler)\(\d+\)\]\]", parameter):
        return f"{handle[1]}()"
    if (built_in := re.fullmatch(r"uint3 \w+ \[\[(\w+)\]\]", parameter)) and built_in[1] in INPUTS:
        return "uint3{" + ", ".join(f"unpoint_inputs[{INPUTS.index(built_in[1])}][{dim}]" for dim in range(3)) + "}"
    if (built_in := re.fullmatch(r"uint \w+ \[\[(\w+)\]\]", parameter)) and built_in[1] in SIMD_INPUTS:
        return f"unpoint_inputs[{len(INPUTS) + SIMD_INPUTS.index(built_in[1])}][0]"
    raise Failure(f"validate: Metal would not know how to pass '{parameter}'")


def with_places(text: str) -> str:
    """Has each thread record the calls and the turns of loops that it is in, by which SIMD lanes find each other."""
    for name in re.findall(r"^(?:static \w+|uint4) (\w+)\(", text, re.MULTILINE):
        text = re.sub(rf"^(  .*\b){name}\(", rf"\1(UnpointFrame(__LINE__), {name})(", text, flags=re.MULTILINE)
    frame = "for (UnpointFrame unpoint_loop(__LINE__); unpoint_loop.once();)"
    return re.sub(r"^( +)((?:while|for) .*{)$", rf"\1{frame} \2 UnpointTurn unpoint_turn;", text, flags=re.MULTILINE)


def can_run(entry: dict[str, Any]) -> bool:
    """The stand-in only declares textures, and cannot draw."""
    return entry["stage"] == "compute" and all(argument["kind"] != "texture" for argument in entry["args"])


def check_stage(shader: Path, entry: dict[str, Any]) -> Path:
    """The stand-in cannot draw."""
    if not re.search(rf"^{entry['stage']} \w+ {entry['symbol']}\(", shader.read_text(), re.MULTILINE):
        raise Failure(f"validate: there is no {entry['stage']} function called {entry['symbol']}")
    call("validate", tools.find("clang"), *FLAGS, "-std=c++14", f"-I{STAND_IN}", "-fsyntax-only", "-xc++", shader)
    return shader


def build(shader: Path, entry: dict[str, Any]) -> Path:
    if entry["stage"] != "compute":
        return check_stage(shader, entry)
    text = shader.read_text()
    head = re.search(rf"^kernel void {entry['symbol']}\((.*?)\) {{$", text, re.MULTILINE | re.DOTALL)
    if not head:
        raise Failure(f"validate: there is no kernel called {entry['symbol']}")
    arguments = ", ".join(argument_for(parameter.strip()) for parameter in re.split(r"(?<=\]),", head[1]) if parameter)
    if "subgroups" in entry["features"]:
        text = with_places(text)
    source, program = shader.with_suffix(".cpp"), shader.with_suffix(".host")
    source.write_text(
        # A threadgroup variable is declared in the kernel, and shared by the threads.
        re.sub(r"^  threadgroup ", "  static threadgroup ", text, flags=re.MULTILINE)
        + 'extern "C" void unpoint_host_invoke(void *const *unpoint_buffers, uint unpoint_inputs[][3]) {\n'
        + f"  {entry['symbol']}({arguments});\n}}\n"
    )
    clang = [tools.find("clang"), *FLAGS, *SANITIZE]
    call(
        "validate",
        *clang,
        "-std=c++14",
        "-fno-rtti",
        "-fno-exceptions",
        f"-I{STAND_IN}",
        "-c",
        source,
        "-o",
        source.with_suffix(".o"),
    )
    if can_run(entry):
        call("validate", *clang, "-fuse-ld=lld", source.with_suffix(".o"), STAND_IN / "host.c", "-lm", "-o", program)
    return program


def run(job_file: Path, _driver: str) -> None:
    job = json.loads(job_file.read_text())
    buffers = [item for buffer in job["buffers"] for item in (buffer["binding"], buffer["path"])]
    width = (job["required_subgroup_size"] or DEFAULT_SIMD_WIDTH) if "subgroups" in job["features"] else 0
    call("run", job["shader"], *job["groups"], *job["workgroup_size"], width, *buffers)
