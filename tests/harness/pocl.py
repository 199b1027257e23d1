"""Runs an OpenCL kernel on PoCL, as the reference for kernels that have 2D images."""

import ctypes
import os
import threading
from collections.abc import Sequence
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint, c_ulong, c_void_p, create_string_buffer, sizeof
from pathlib import Path

from .process import Failure
from .texture_arguments import Texture, implicit_bytes

ICD = Path("/etc/OpenCL/vendors/pocl.icd")
DEVICE_TYPE_ALL, MEM_COPY_HOST_PTR = c_ulong(0xFFFFFFFF), c_ulong(1 << 5)
ONE_AT_A_TIME = threading.Lock()


class Buffer(bytes):
    """The bytes of a `global` argument. Plain bytes are a value."""


class Session:
    def __init__(self) -> None:
        os.environ["OCL_ICD_VENDORS"] = str(ICD)
        self.library = ctypes.CDLL("libOpenCL.so.1")
        platform, self.device = c_void_p(), c_void_p()
        self.call("clGetPlatformIDs", 1, byref(platform), None)
        self.call("clGetDeviceIDs", platform, DEVICE_TYPE_ALL, 1, byref(self.device), None)
        self.context = self.create("clCreateContext", None, 1, byref(self.device), None, None)
        self.queue = self.create("clCreateCommandQueue", self.context, self.device, c_ulong(0))

    def call(self, name: str, *arguments: object) -> None:
        if status := getattr(self.library, name)(*arguments):
            raise Failure(f"PoCL: {name} gave {status}")

    def create(self, name: str, *arguments: object) -> c_void_p:
        function, status = getattr(self.library, name), c_int()
        function.restype = c_void_p
        handle = c_void_p(function(*arguments, byref(status)))
        if status.value:
            raise Failure(f"PoCL: {name} gave {status.value}")
        return handle

    def upload(self, data: bytes) -> c_void_p:
        if not isinstance(data, Texture):
            return self.create("clCreateBuffer", self.context, MEM_COPY_HOST_PTR, c_size_t(len(data)), bytes(data))
        format = implicit_bytes("channel_order", data) + implicit_bytes("channel_type", data)
        extents = map(c_size_t, (*data.size[:2], 0))
        return self.create("clCreateImage2D", self.context, MEM_COPY_HOST_PTR, format, *extents, bytes(data))

    def download(self, image: c_void_p, like: Texture) -> bytes:
        texels, three = create_string_buffer(len(like)), c_size_t * 3
        pitches = c_size_t(0), c_size_t(0)
        self.call(
            "clEnqueueReadImage", self.queue, image, 1, three(), three(*like.size), *pitches, texels, 0, None, None
        )
        return texels.raw


def run(source: Path, name: str, arguments: Sequence[bytes], threads: tuple[int, int]) -> list[bytes]:
    """Returns the arguments, with the images as they are afterwards."""
    if not ICD.exists():
        raise SystemExit("PoCL is not installed; run `scripts/setup.sh pictures`")
    with ONE_AT_A_TIME:
        cl = Session()
        program = cl.create("clCreateProgramWithSource", cl.context, 1, byref(c_char_p(source.read_bytes())), None)
        cl.call("clBuildProgram", program, 0, None, f"-w -I{source.parent}".encode(), None, None)
        kernel = cl.create("clCreateKernel", program, name.encode())
        objects = {n: cl.upload(data) for n, data in enumerate(arguments) if isinstance(data, Texture | Buffer)}
        for n, data in enumerate(arguments):
            size, value = (sizeof(c_void_p), byref(objects[n])) if n in objects else (len(data), data)
            cl.call("clSetKernelArg", kernel, c_uint(n), c_size_t(size), value)
        cl.call("clEnqueueNDRangeKernel", cl.queue, kernel, 2, None, (c_size_t * 2)(*threads), None, 0, None, None)
        return [
            cl.download(objects[n], data) if isinstance(data, Texture) else data for n, data in enumerate(arguments)
        ]
