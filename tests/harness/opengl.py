"""Runs GLSL on OpenGL, OpenGL ES and WebGL 2, binding by the reflection's `binding_points` alone.

A job of kernel.py or drawing/host.py is first put in OpenGL's terms, which egl_host.py and webgl_host.mjs both take.
Each of its `bindings` is a binding point with what goes there: a buffer's `path` and `target`, or a texture's
description, its `gl` enumerants, and the `parameters` of its sampler.
"""

import ctypes.util
import functools
import json
import shutil
import sys
from pathlib import Path
from typing import Any

from . import tools
from .process import Failure, Skip, call
from .texture_arguments import COMPARISONS, Slot, split_format

HERE = Path(__file__).parent
TEXELS_IN_BUFFER_ROW = 2048

BUFFER_TARGETS = {"uniform_buffer": 0x8A11, "storage_buffer": 0x90D2}
TEXTURE_TARGETS = {"1d": 0x0DE0, "1d-array": 0x8C18, "2d": 0x0DE1, "2d-array": 0x8C1A, "3d": 0x806F}
TEXTURE_TARGETS |= {"cube": 0x8513, "cube-array": 0x9009}
# For one, two and four channels.
INTERNAL_FORMATS = {
    "8unorm": (0x8229, 0x822B, 0x8058),
    "8snorm": (0x8F94, 0x8F95, 0x8F97),
    "8uint": (0x8232, 0x8238, 0x8D7C),
    "8sint": (0x8231, 0x8237, 0x8D8E),
    "16uint": (0x8234, 0x823A, 0x8D76),
    "16sint": (0x8233, 0x8239, 0x8D88),
    "16float": (0x822D, 0x822F, 0x881A),
    "32uint": (0x8236, 0x823C, 0x8D70),
    "32sint": (0x8235, 0x823B, 0x8D82),
    "32float": (0x822E, 0x8230, 0x8814),
}
PLAIN_FORMATS, INTEGER_FORMATS = (0x1903, 0x8227, 0x1908), (0x8D94, 0x8228, 0x8D99)
TYPES = {"8snorm": 0x1400, "8sint": 0x1400, "8unorm": 0x1401, "8uint": 0x1401, "16sint": 0x1402, "16uint": 0x1403}
TYPES |= {"32sint": 0x1404, "32uint": 0x1405, "32float": 0x1406, "16float": 0x140B}
DEPTH_FORMATS = {"internal": 0x8CAC, "format": 0x1902}
WRAPS = {"clamp-to-edge": 0x812F, "repeat": 0x2901, "mirror-repeat": 0x8370, "clamp-to-border": 0x812D}
MODES = {"point-list": 0, "line-list": 1, "line-strip": 3, "triangle-list": 4, "triangle-strip": 5}
CULLED = {"none": 0, "front": 0x0404, "back": 0x0405}
NEAREST, NEAREST_MIPMAP_NEAREST, NEVER = 0x2600, 0x2700, 0x0200
MAG_FILTER, MIN_FILTER, WRAP_AXES, MIN_LOD, MAX_LOD = 0x2800, 0x2801, (0x2802, 0x2803, 0x8072), 0x813A, 0x813B
COMPARE_MODE, COMPARE_FUNC, COMPARE_REF_TO_TEXTURE = 0x884C, 0x884D, 0x884E


def validate(shader: Path, entry: Slot) -> Path:
    call("validate", tools.find("glslang", "glslangValidator"), "-S", entry["stage"][:4], shader)
    if "#extension" in shader.read_text():
        raise Failure("validate: it uses an extension")
    return shader


def described(texture: Slot) -> Slot:
    channels, bits, number = split_format(texture["format"])
    count = 1 if channels == "depth" else len(channels)
    formats = INTEGER_FORMATS if number.endswith("int") else PLAIN_FORMATS
    gl = {"internal": INTERNAL_FORMATS[f"{bits}{number}"][count // 2], "format": formats[count // 2]}
    gl |= {"type": TYPES[f"{bits}{number}"], "target": TEXTURE_TARGETS[texture["dimension"]]}
    gl |= DEPTH_FORMATS if channels == "depth" else {}
    return texture | {"gl": gl, "channels": count, "texel_bytes": count * bits // 8}


def as_texture(buffer: Slot, format: str) -> Slot:
    data, path = Path(buffer["path"]).read_bytes(), Path(f"{buffer['path']}.{format}")
    texture = described({"path": str(path), "format": format, "dimension": "2d", "layers": 1, "levels": 1})
    row = TEXELS_IN_BUFFER_ROW * texture["texel_bytes"]
    rows = max(1, -(-len(data) // row))
    path.write_bytes(data.ljust(rows * row, b"\0"))
    return texture | {"size": [TEXELS_IN_BUFFER_ROW, rows, 1]}


def sampler_parameters(sampler: Slot | None) -> list[tuple[int, float]]:
    if sampler is None:
        return [(MAG_FILTER, NEAREST), (MIN_FILTER, NEAREST_MIPMAP_NEAREST)]
    magnify, minify, mipmap = (sampler[f"{key}_filter"] == "linear" for key in ("mag", "min", "mipmap"))
    parameters = [(MAG_FILTER, NEAREST + magnify), (MIN_FILTER, NEAREST_MIPMAP_NEAREST + minify + 2 * mipmap)]
    parameters += [(axis, WRAPS[mode]) for axis, mode in zip(WRAP_AXES, sampler["address"], strict=True)]
    parameters += [(MIN_LOD, sampler["min_level"]), (MAX_LOD, sampler["max_level"])]
    if "compare" in sampler:
        function = NEVER + COMPARISONS.index(sampler["compare"]) - 1
        parameters += [(COMPARE_MODE, COMPARE_REF_TO_TEXTURE), (COMPARE_FUNC, function)]
    return parameters


def resolved(point: Slot, job: Slot) -> Slot:
    def find(kind: str, wanted: Slot) -> Slot:
        return next(slot for slot in job[kind] if all(slot[key] == wanted[key] for key in ("set", "binding")))

    if point["kind"] in BUFFER_TARGETS:
        buffer = find("buffers", point)
        return buffer | point | {"target": BUFFER_TARGETS[point["kind"]], "written": buffer["kind"] == "read_write"}
    if "buffer_format" in point:
        texture = as_texture(find("buffers", point), point["buffer_format"])
    else:
        texture = described(find("textures", point))
    sampler = find("samplers", point["sampler"]) if "sampler" in point else None
    border = sampler["border"] if sampler and "clamp-to-border" in sampler["address"] else None
    return texture | point | {"parameters": sampler_parameters(sampler), "border": border}


def resolved_drawing(drawing: Slot, is_embedded: bool) -> Slot:
    indices, first = drawing["indices"] or list(range(drawing["vertices"])), drawing["first_vertex"]
    if is_embedded:
        # It has no base vertex, and flat varyings come from the last corner.
        indices, first = [index + first for index in indices], 0
        if drawing["topology"] == "triangle-list":
            indices = [indices[at + corner] for at in range(0, len(indices), 3) for corner in (1, 2, 0)]
    for buffer in drawing["vertex_buffers"]:
        for attribute in buffer["attributes"]:
            attribute["type"] = TYPES[f"32{attribute['number']}"]
            if is_embedded and buffer["per_instance"]:  # nor a base instance
                attribute["offset"] += buffer["stride"] * drawing["first_instance"]
    enumerants = {"mode": MODES[drawing["topology"]], "culled": CULLED[drawing["cull"]]}
    surfaces = [described(surface) for surface in drawing["surfaces"]]
    return drawing | enumerants | {"indices": indices, "first_vertex": first, "surfaces": surfaces}


def in_opengl_terms(path: Path, dialect: str) -> Path:
    job: dict[str, Any] = json.loads(path.read_text())
    job |= {"dialect": dialect, "bindings": [resolved(point, job) for point in job["binding_points"]]}
    if "drawing" in job:
        job["drawing"] = resolved_drawing(job["drawing"], dialect.endswith("es"))
    path = path.with_name("opengl.json")
    path.write_text(json.dumps(job))
    return path


@functools.cache
def has_mesa() -> bool:
    return bool(ctypes.util.find_library("EGL") and ctypes.util.find_library("EGL_mesa"))


def run_on_mesa(dialect: str, job: Path, _driver: str) -> None:
    if not has_mesa():
        raise Skip("only validated, since Mesa's EGL is not installed")
    version = f"{dialect[0]}.{dialect[1]}"
    # Mesa would otherwise give a later version, which accepts more.
    env = {"MESA_GLES_VERSION_OVERRIDE" if dialect.endswith("es") else "MESA_GL_VERSION_OVERRIDE": version}
    env |= {"LIBGL_ALWAYS_SOFTWARE": "1", "MESA_SHADER_CACHE_DISABLE": "true"}
    call("run", sys.executable, HERE / "egl_host.py", in_opengl_terms(job, dialect), env=env)


def run_in_chromium(job: Path, _driver: str) -> None:
    if not (chromium := shutil.which("chromium")):
        raise Skip("only validated, since Chromium is not installed")
    job = in_opengl_terms(job, "300es")
    call("run", tools.find("node"), HERE / "webgl_host.mjs", tools.NODE_PACKAGES, chromium, job)
