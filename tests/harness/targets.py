"""What it takes to validate and to run each target's output. A new target is one more row of `TARGETS`."""

import json
import os
import re
import subprocess
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from . import cpu_threads, dxil, metal, opengl, strict, tools
from .capabilities import check_capabilities
from .process import Failure, Skip, call, omit

HERE = Path(__file__).parent
Entry = dict[str, Any]
WIDE_FEATURES = {"int64", "f64"}


@dataclass(frozen=True)
class Target:
    extension: str
    # Checks the compiler's output, given its entry in the reflection, and returns the file to run.
    prepare: Callable[[Path, Entry], Path]
    # Runs a job file, as kernel.py writes it, on the named driver.
    run: Callable[[Path, str], None]
    # Validates a shader that is not going to run, where running would have done more of that.
    load: Callable[[Path, str], None] = lambda _shader, _driver: None
    can_run: Callable[[Entry], bool] = lambda _entry: True
    flags: tuple[str, ...] = ()  # for the compiler
    driver: str | None = None  # the only one that runs it, if that is not Vulkan's


def validate_spirv(shader: Path, entry: Entry) -> Path:
    call("validate", tools.find("spirv-val"), "--target-env", "vulkan1.1", shader)
    check_capabilities(shader.read_bytes(), entry)
    return shader


def run_on_vulkan(job: Path, driver: str) -> None:
    if driver == "strict":
        job = strict.rewrite_job(job)
        call("validate", tools.find("spirv-val"), "--target-env", "vulkan1.1", job.with_name("strict.spv"))
    call("run", tools.BUILD / "unpoint-dispatch", job, env=tools.driver_environment(driver))


def through_glslang(shader: Path, entry: Entry, *language: str) -> Path:
    spirv = Path(f"{shader}.spv")
    glslang = tools.find("glslang", "glslangValidator")
    stage = entry.get("stage", "compute")[:4]
    call("validate", glslang, "--target-env", "vulkan1.1", "-S", stage, *language, shader, "-o", spirv)
    if "addresses" in entry["features"] and not tools.CONDA.exists():
        omit("capabilities are not checked, since Debian's glslang takes a table of addresses for one of descriptors")
        call("validate", tools.find("spirv-val"), "--target-env", "vulkan1.1", spirv)
        return spirv
    return validate_spirv(spirv, entry)


def slang_command(shader: Path, entry: Entry) -> list[object]:
    options = ["-entry", entry["symbol"], "-stage", entry["stage"], "-target", "spirv", "-O0"]
    return [tools.SLANG_PYTHON, HERE / "slangc.py", shader, *options]


def hlsl_as_spirv(shader: Path, entry: Entry) -> Path:
    slangc = slang_command(shader, entry)
    if not {"subgroups", *WIDE_FEATURES} & {*entry["features"]}:
        call("validate", *slangc)
        # glslang has its own spelling of DXC's attribute.
        shader.write_text(re.sub(r'vk::image_format\("(\w+)"\)', r"spv::format_\1", shader.read_text()))
        if any(argument.get("dimension") == "cube-array" for argument in entry["args"]):
            entry = entry | {"features": [*entry["features"], "cube_arrays"]}  # optional in Vulkan, but not in Direct3D
        return through_glslang(shader, entry, "-D", "--hlsl-dx-position-w", "-e", entry["symbol"])
    # glslang takes WavePrefixSum to include the lane's own value, declares a lane's index more than once, and
    # lacks much of the arithmetic in 64 bits.
    spirv = Path(f"{shader}.slang.spv")
    shifts = [word for kind in "btus" for word in (f"-fvk-{kind}-shift", "0", "all")]
    call("validate", *slangc, *shifts, "-profile", "spirv_1_3", "-fvk-use-entrypoint-name", "-o", spirv)
    if tools.CONDA.exists():
        return validate_spirv(spirv, entry)
    omit("Slang's SPIR-V is not validated, since Debian's spirv-val is too old to read it")
    return spirv


def validate_hlsl(shader: Path, entry: Entry) -> Path:
    """What the CPU cannot run as DXIL runs as SPIR-V."""
    if not tools.DXC.exists():
        omit("not compiled by DXC, which is not installed")
    elif dxil.can_run(entry):
        program = dxil.build(shader, entry["symbol"])
        if WIDE_FEATURES & {*entry["features"]}:
            # Slang's SPIR-V for some of these uses values that it never defines, so it only has to accept them.
            call("validate", *slang_command(shader, entry))
        else:
            hlsl_as_spirv(shader, entry)
        return program
    else:
        dxil.compile_hlsl(shader, entry["symbol"], entry["stage"])
    return hlsl_as_spirv(shader, entry)


def run_hlsl(job: Path, driver: str) -> None:
    is_program = json.loads(job.read_text()).get("shader", "").endswith(".host")
    (cpu_threads.run if is_program else run_on_vulkan)(job, driver)


def validate_wgsl(shader: Path, entry: Entry) -> Path:
    """Dawn validates it too, when it runs."""
    if not tools.NAGA.exists():
        omit("not validated by naga, which is not installed")
    elif "subgroups" in entry["features"]:
        omit("not validated by naga, which does not know `enable subgroups`")
    else:
        call("validate", tools.NAGA, shader)
    return shader


def require_halves(file: Path, driver: str) -> None:
    if driver == "swiftshader" and file.suffix == ".wgsl" and b"enable f16;" in file.read_bytes():
        raise Skip("Dawn has no halves on SwiftShader")


validators = threading.local()


def validate_on_dawn(shader: Path) -> None:
    """Each thread keeps a process, since Dawn takes longer to start than to validate."""
    driver = min(tools.drivers(), default="swiftshader")
    require_halves(shader, driver)
    if not hasattr(validators, "dawn") or validators.dawn.poll() is not None:
        command: list[str | Path] = [tools.find("node"), HERE / "dawn_validator.mjs", tools.NODE_PACKAGES]
        env = os.environ | tools.driver_environment(driver)
        pipe = subprocess.PIPE
        validators.dawn = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=env)
    print(shader, file=validators.dawn.stdin, flush=True)
    reply = validators.dawn.stdout.readline()
    if error := json.loads(reply) if reply else f"Dawn ended with status {validators.dawn.wait()}":
        raise Failure(f"validate: {error[:400]}")


def run_on_dawn(job: Path, driver: str) -> None:
    require_halves(job, driver)
    call("run", tools.find("node"), HERE / "dawn.mjs", tools.NODE_PACKAGES, job, env=tools.driver_environment(driver))


on_cpu = partial(Target, run=cpu_threads.run, can_run=cpu_threads.can_run)


def on_mesa(dialect: str) -> Target:
    run = partial(opengl.run_on_mesa, dialect)
    return Target(".glsl", opengl.validate, run, flags=(f"--glsl={dialect}",), driver="llvmpipe")


TARGETS = {
    "spirv": Target(".spv", validate_spirv, run_on_vulkan),
    "wgsl": Target(".wgsl", validate_wgsl, run_on_dawn, load=run_on_dawn),
    "glsl": Target(".glsl", through_glslang, run_on_vulkan),
    "hlsl": Target(".hlsl", validate_hlsl, run_hlsl),
    "msl": on_cpu(".metal", metal.build),
    # Other ways for the same languages.
    "glsl-430": on_mesa("430"),
    "glsl-310es": on_mesa("310es"),
    "glsl-300es": on_mesa("300es"),
    "glsl-webgl": replace(on_mesa("300es"), run=opengl.run_in_chromium, driver="swiftshader"),
    "wgsl-dxc": Target(".wgsl", dxil.build_from_wgsl, cpu_threads.run, can_run=dxil.can_run),
    "hlsl-16": Target(".hlsl", dxil.build_with_halves, cpu_threads.run, can_run=dxil.can_run),
    "msl-fast": on_cpu(".metal", partial(metal.build, flags=metal.FAST_MATHS)),
    "msl-3.2": on_cpu(".metal", partial(metal.build, flags=metal.FAST_MATHS, version=metal.WITH_PRAGMAS)),
}


def language_of(target: str) -> str:
    return target.partition("-")[0]


WEBGL = ["glsl-300es", "glsl-webgl"]
OPENGL_ES = ["glsl-310es", *WEBGL]
OPENGL = ["glsl-430", *OPENGL_ES]
LANGUAGES = [name for name in TARGETS if name == language_of(name)]
