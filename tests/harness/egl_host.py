"""egl_host.py JOB.json: runs a job, as opengl.py describes it, with no display, and rewrites its files."""

import ctypes
import json
import struct
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

Slot = dict[str, Any]

TEXTURE_1D, TEXTURE_1D_ARRAY, TEXTURE_2D, TEXTURE_CUBE, FIRST_FACE = 0x0DE0, 0x8C18, 0x0DE1, 0x8513, 0x8515
TEXTURE0, BORDER_COLOR, CUBE_MAP_SEAMLESS, UNPACK_ALIGNMENT, PACK_ALIGNMENT = 0x84C0, 0x1004, 0x884F, 0x0CF5, 0x0D05
ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, STATIC_DRAW, MAP_READ, READ_WRITE = 0x8892, 0x8893, 0x88E4, 1, 0x88BA
FRAMEBUFFER, COLOR_ATTACHMENT0, DEPTH_ATTACHMENT, DEPTH_TEST, CULL_FACE, CW = (
    0x8D40,
    0x8CE0,
    0x8D00,
    0xB71,
    0xB44,
    0x900,
)
FIRST_VERTEX_CONVENTION, PROGRAM_POINT_SIZE, CLIP_DISTANCE0, UNSIGNED_INT = 0x8E4D, 0x8642, 0x3000, 0x1405
LINK_STATUS, ALL_BARRIER_BITS, RGBA8I, RGBA_INTEGER = 0x8B82, -1, 0x8D8E, 0x8D99
SHADERS = {"compute": 0x91B9, "vertex": 0x8B31, "fragment": 0x8B30}
BORDERS = {"transparent": (0, 0, 0, 0), "black": (0, 0, 0, 1), "white": (1, 1, 1, 1)}


def integers(*values: int) -> Any:
    return (ctypes.c_int * len(values))(*values)


class Context:
    """`gl.Viewport(...)` calls `glViewport`, and exits on an error."""

    def __init__(self, dialect: str) -> None:
        surfaceless, major, minor, profile, core, end = 0x31DD, 0x3098, 0x30FB, 0x30FD, 1, 0x3038
        self.is_embedded = dialect.endswith("es")
        self.egl = egl = ctypes.CDLL("libEGL.so.1")
        egl.eglGetProcAddress.restype = egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = (
            ctypes.c_void_p
        )
        display = ctypes.c_void_p(egl.eglGetPlatformDisplay(surfaceless, None, None))
        egl.eglInitialize(display, None, None)
        egl.eglBindAPI(0x30A0 if self.is_embedded else 0x30A2)
        version = [major, int(dialect[0]), minor, int(dialect[1]), *([] if self.is_embedded else [profile, core])]
        context = egl.eglCreateContext(display, None, None, integers(*version, end))
        if not context or not egl.eglMakeCurrent(display, None, None, ctypes.c_void_p(context)):
            sys.exit(f"error: EGL has no context for {dialect}: {egl.eglGetError():#x}")

    def function(self, name: str, result: Any = ctypes.c_int) -> Callable[..., Any]:
        return ctypes.CFUNCTYPE(result)(self.egl.eglGetProcAddress(f"gl{name}".encode()))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def checked(*arguments: Any) -> Any:
            result = self.function(name, ctypes.c_void_p if name.startswith("Map") else ctypes.c_int)(*arguments)
            if error := self.function("GetError")():
                sys.exit(f"error: gl{name} gave {error:#x}")
            return result

        return checked

    def new(self, kind: str) -> int:
        name = integers(0)
        getattr(self, f"Gen{kind}s")(1, name)
        return int(name[0])


def use_program(gl: Context, stages: dict[str, str]) -> int:
    program, log = gl.CreateProgram(), ctypes.create_string_buffer(4096)
    messages = b""
    for stage, path in stages.items():
        shader = gl.CreateShader(SHADERS[stage])
        gl.ShaderSource(shader, 1, ctypes.byref(ctypes.c_char_p(Path(path).read_bytes())), None)
        gl.CompileShader(shader)
        gl.GetShaderInfoLog(shader, len(log), None, log)
        messages += log.value
        gl.AttachShader(program, shader)
    gl.LinkProgram(program)
    gl.GetProgramiv(program, LINK_STATUS, linked := integers(0))
    if not linked[0]:
        gl.GetProgramInfoLog(program, len(log), None, log)
        sys.exit(f"{(messages + log.value).decode()}\nerror: the program does not link")
    gl.UseProgram(program)
    return int(program)


def new_buffer(gl: Context, target: int, data: bytes) -> int:
    gl.BindBuffer(target, buffer := gl.new("Buffer"))
    gl.BufferData(target, ctypes.c_ssize_t(len(data)), data, STATIC_DRAW)
    return buffer


def extents_of(texture: Slot) -> Iterator[tuple[int, int, int]]:
    """Of each level. The last counts layers, if it has any."""
    for level in range(texture["levels"]):
        width, height, depth = (max(1, extent >> level) for extent in texture["size"])
        yield width, height, depth * texture["layers"]


def new_texture(gl: Context, texture: Slot) -> int:
    target, internal, *pixels = (texture["gl"][key] for key in ("target", "internal", "format", "type"))
    data = Path(texture["path"]).read_bytes()
    gl.BindTexture(target, name := gl.new("Texture"))
    for level, (width, height, depth) in enumerate(extents_of(texture)):
        flat = {TEXTURE_1D_ARRAY: [width, depth], TEXTURE_2D: [width, height], TEXTURE_CUBE: [width, height]}
        size = (flat | {TEXTURE_1D: [width]}).get(target, [width, height, depth])
        if level == 0:
            getattr(gl, f"TexStorage{len(size)}D")(target, texture["levels"], internal, *size)
        parts = range(FIRST_FACE, FIRST_FACE + 6) if target == TEXTURE_CUBE else [target]
        for part in parts:
            getattr(gl, f"TexSubImage{len(size)}D")(part, level, *[0] * len(size), *size, *pixels, data)
            data = data[width * height * depth * texture["texel_bytes"] // len(parts) :]
    return name


def bind(gl: Context, program: int, point: Slot, by_name: bool) -> int:
    index, name = point["index"], point["name"].encode()
    if "target" in point:
        buffer = new_buffer(gl, point["target"], Path(point["path"]).read_bytes())
        gl.BindBufferBase(point["target"], index, buffer)
        if by_name and (block := gl.GetUniformBlockIndex(program, name)) != -1:
            gl.UniformBlockBinding(program, block, index)
        return buffer
    texture = new_texture(gl, point)
    if point["kind"] == "image":
        gl.BindImageTexture(index, texture, 0, True, 0, READ_WRITE, point["gl"]["internal"])
        return texture
    gl.BindSampler(index, sampler := gl.new("Sampler"))
    for parameter, value in point["parameters"]:
        gl.SamplerParameterf(sampler, parameter, ctypes.c_float(value))
    if point["border"]:
        gl.SamplerParameterfv(sampler, BORDER_COLOR, (ctypes.c_float * 4)(*BORDERS[point["border"]]))
    if by_name:
        gl.Uniform1i(gl.GetUniformLocation(program, name), index)
    return texture


def save_buffer(gl: Context, point: Slot, buffer: int) -> None:
    path = Path(point["path"])
    gl.BindBuffer(point["target"], buffer)
    if size := path.stat().st_size:
        address = gl.MapBufferRange(point["target"], ctypes.c_ssize_t(0), ctypes.c_ssize_t(size), MAP_READ)
        path.write_bytes(ctypes.string_at(address, size))


def save_texture(gl: Context, texture: Slot, name: int) -> None:
    target, *pixels = (texture["gl"][key] for key in ("target", "format", "type"))
    width, height, depth = next(extents_of(texture))
    layer_bytes = width * height * texture["texel_bytes"]
    data = ctypes.create_string_buffer(layer_bytes * depth)
    if gl.is_embedded and texture["format"] == "rgba8snorm":  # ReadPixels would clamp it at 0
        as_integers = texture["gl"] | {"internal": RGBA8I, "format": RGBA_INTEGER}
        twin = texture | {"format": "rgba8sint", "gl": as_integers}
        copy = new_texture(gl, twin)
        gl.CopyImageSubDataOES(name, target, 0, 0, 0, 0, copy, target, 0, 0, 0, 0, width, height, depth)
        save_texture(gl, twin, copy)
        return
    if gl.is_embedded:
        attachment = DEPTH_ATTACHMENT if texture["format"].startswith("depth") else COLOR_ATTACHMENT0
        gl.BindFramebuffer(FRAMEBUFFER, gl.new("Framebuffer"))
        for layer in range(depth):
            if target == TEXTURE_2D:
                gl.FramebufferTexture2D(FRAMEBUFFER, attachment, target, name, 0)
            else:
                gl.FramebufferTextureLayer(FRAMEBUFFER, attachment, name, 0, layer)
            gl.ReadPixels(0, 0, width, height, *pixels, ctypes.byref(data, layer * layer_bytes))
    else:
        gl.BindTexture(target, name)
        gl.GetTexImage(target, 0, *pixels, data)
    Path(texture["path"]).write_bytes(data.raw)


def set_vertices(gl: Context, buffers: Sequence[Slot]) -> None:
    gl.BindVertexArray(gl.new("VertexArray"))
    for buffer in buffers:
        new_buffer(gl, ARRAY_BUFFER, Path(buffer["path"]).read_bytes())
        for attribute in buffer["attributes"]:
            location, *form = (attribute[key] for key in ("location", "lanes", "type"))
            place = buffer["stride"], ctypes.c_void_p(attribute["offset"])
            if attribute["number"] == "float":
                gl.VertexAttribPointer(location, *form, False, *place)
            else:
                gl.VertexAttribIPointer(location, *form, *place)
            gl.VertexAttribDivisor(location, buffer["per_instance"])
            gl.EnableVertexAttribArray(location)


def draw(gl: Context, drawing: Slot) -> None:
    surfaces = [(surface, new_texture(gl, surface)) for surface in drawing["surfaces"]]
    gl.BindFramebuffer(FRAMEBUFFER, gl.new("Framebuffer"))
    attached = [COLOR_ATTACHMENT0 + s["location"] if "location" in s else DEPTH_ATTACHMENT for s, _ in surfaces]
    for attachment, (_, name) in zip(attached, surfaces, strict=True):
        gl.FramebufferTexture2D(FRAMEBUFFER, attachment, TEXTURE_2D, name, 0)
    colours = range(COLOR_ATTACHMENT0, max({*attached, COLOR_ATTACHMENT0} - {DEPTH_ATTACHMENT}) + 1)
    gl.DrawBuffers(len(colours), integers(*(colour if colour in attached else 0 for colour in colours)))
    gl.Viewport(0, 0, *drawing["surfaces"][0]["size"][:2])
    gl.Enable(DEPTH_TEST)
    gl.FrontFace(CW)
    if drawing["culled"]:
        gl.Enable(CULL_FACE)
        gl.CullFace(drawing["culled"])
    set_vertices(gl, drawing["vertex_buffers"])
    indices = drawing["indices"]
    new_buffer(gl, ELEMENT_ARRAY_BUFFER, struct.pack(f"<{len(indices)}I", *indices))
    work = drawing["mode"], len(indices), UNSIGNED_INT, None, drawing["instances"]
    if gl.is_embedded:
        gl.DrawElementsInstanced(*work)
    else:
        gl.ProvokingVertex(FIRST_VERTEX_CONVENTION)
        for output in drawing["vertex"]["outputs"]:
            if output.get("builtin") == "point_size":
                gl.Enable(PROGRAM_POINT_SIZE)
            for distance in range(output["count"] if output.get("builtin") == "clip_distance" else 0):
                gl.Enable(CLIP_DISTANCE0 + distance)
        gl.DrawElementsInstancedBaseVertexBaseInstance(*work, drawing["first_vertex"], drawing["first_instance"])
    for surface, name in surfaces:
        save_texture(gl, surface, name)


def run(job: Slot) -> None:
    gl, drawing, is_oldest = Context(job["dialect"]), job.get("drawing"), job["dialect"] == "300es"
    gl.PixelStorei(UNPACK_ALIGNMENT, 1)
    gl.PixelStorei(PACK_ALIGNMENT, 1)
    if not gl.is_embedded:
        gl.Enable(CUBE_MAP_SEAMLESS)
    stages = (
        {name: drawing[name]["shader"] for name in ("vertex", "fragment")} if drawing else {"compute": job["shader"]}
    )
    program = use_program(gl, stages)
    spare_unit = 1 + max((point["index"] for point in job["bindings"]), default=0)
    names = []
    for point in job["bindings"]:
        gl.ActiveTexture(TEXTURE0 + (point["index"] if point["kind"] == "texture" else spare_unit))
        names.append(bind(gl, program, point, by_name=is_oldest))
    gl.ActiveTexture(TEXTURE0 + spare_unit)
    if drawing:
        draw(gl, drawing)
    else:
        gl.DispatchCompute(*job["groups"])
    if not is_oldest:
        gl.MemoryBarrier(ALL_BARRIER_BITS)
    for point, name in zip(job["bindings"], names, strict=True):
        if point["kind"] == "image":
            save_texture(gl, point, name)
        elif point.get("written"):
            save_buffer(gl, point, name)


if __name__ == "__main__":
    run(json.loads(Path(sys.argv[1]).read_text()))
