"""Calls every overload of every built-in function that Clang declares for buffer code. Nothing is run."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import tools
from harness.process import call
from harness.suite import Check, Setting, compile_only

VERSIONS = ["CL1.2", "CL2.0", "CL3.0"]
EXTENSIONS = [
    "cl_khr_fp16",
    "cl_ext_float_atomics",
    "__opencl_c_work_group_collective_functions",
    *(f"__opencl_c_atomic_{kind}" for kind in ["order_acq_rel", "order_seq_cst", "scope_device", "scope_all_devices"]),
    *(f"__opencl_c_ext_fp32_{space}_atomic_{kind}" for space in ["global", "local"] for kind in ["add", "min_max"]),
]
# Images, and the queues and pipes that only an OpenCL driver has. printf needs a format, and has tests of its own.
LEFT_OUT = re.compile(r"image|sampler_t|queue_t|ndrange|clk_event_t|reserve_id_t|sub_group|printf")
# Where a pointer parameter points, by its address space.
MEMORY = {"global": "data", "local": "shared", "constant": "table", "": "own"}
FIXED = {"memory_order": "memory_order_relaxed", "memory_scope": "memory_scope_device", "event_t": "0"}

KERNEL = """#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global long16 *data, constant long16 *table) {{
  local long16 shared[4];
  long16 own[4] = {{0}};
  event_t event = 0;
{calls}
}}
"""
Overload = tuple[str, tuple[str, ...]]  # the types of its result and its parameters


def type_of(parameter: str) -> str:
    """Without its name, if it has one."""
    if "*" in parameter:
        return parameter[: parameter.index("*") + 1].strip()
    return re.match(r"\s*(?:const )?((?:unsigned )?\w+)", parameter)[1]  # type: ignore[index]


def declared(version: str) -> dict[str, list[Overload]]:
    extensions = "-cl-ext=" + ",".join(f"+{name}" for name in EXTENSIONS)
    with TemporaryDirectory() as folder:
        source = Path(folder, "all.cl")
        source.write_text("#include <opencl-c.h>\n")
        options = ["--target=nvptx64", f"-cl-std={version}", "-Xclang", extensions, "-E", "-P"]
        text = call("read", tools.find("clang"), *options, source).decode()
    text = re.sub(r"#.*|__attribute__\s*\(\(\w+\)\)", "", text)
    found = defaultdict(list)
    for declaration in text.split(";"):
        match = re.fullmatch(r"\s*([\w ]+?)\s+(\w+)\s*\(([^()]*)\)\s*", declaration)
        if match and not LEFT_OUT.search(declaration):
            parameters = [type_of(part) for part in match[3].split(",") if part.strip() not in ("", "void")]
            found[match[2]].append((match[1], tuple(parameters)))
    return found


def operand(kind: str, slot: int) -> str:
    if kind in FIXED:
        return f"({kind}){FIXED[kind]}"
    if kind.startswith("event_t"):
        return "&event"
    if "*" in kind:
        return f"({kind}){next(name for space, name in MEMORY.items() if space in kind)}"
    return f"*(global {kind} *)&data[{slot}]"


def statement(name: str, overload: Overload, slot: int) -> str:
    result, parameters = overload
    use = f"{name}({', '.join(operand(kind, slot + index) for index, kind in enumerate(parameters))})"
    return f"  {use};" if result in ("void", "event_t") else f"  *(global {result} *)&data[{slot}] = {use};"


def check(version: str, functions: dict[str, list[Overload]], setting: Setting, folder: Path) -> None:
    calls = [(name, overload) for name, overloads in functions.items() for overload in overloads]
    source = folder / "built_ins.cl"
    source.write_text(KERNEL.format(calls="\n".join(statement(*use, 4 * slot) for slot, use in enumerate(calls))))
    compile_only(source, "k", (4, 2, 1), [f"-cl-std={version}", "-w"], setting, folder)


def tests(patterns: Sequence[str]) -> list[Check]:
    """Those whose name, such as `CL2.0/vload4`, matches. A later version has only what an earlier one had not."""
    found, seen = [], set()
    for version in VERSIONS:
        families: dict[str, dict[str, list[Overload]]] = defaultdict(dict)
        for name, overloads in declared(version).items():
            if new := [overload for overload in overloads if (name, overload) not in seen]:
                families[re.sub(r"_sat|_rt.", "", name)][name] = new
                seen |= {(name, overload) for overload in new}
        found += [Check(f"{version}/{name}", partial(check, version, family)) for name, family in families.items()]
    return [test for test in found if re.search("|".join(patterns), test.name)]
