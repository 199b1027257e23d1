"""Calls kernels in C, C++, CUDA, OpenCL C, Rust and Metal on any Vulkan device, and differentiates them.

    kernels = unpoint.load("saxpy.cu")
    y = unpoint.asarray(numpy.zeros(1001, "f4"))
    kernels.saxpy(y, x, 0.5, threads=1001)
    numpy.asarray(y)

`unpoint.torch` makes PyTorch functions of kernels.
"""

from . import _native
from .array import Array, asarray, zeros, zeros_like
from .device import Device, default_device, devices, synchronize
from .errors import CompileError, DeviceError, Error, KernelWarning, NoDeviceError, TrapError, UsageError
from .kernel import Kernel
from .mapping import Vectorized, vectorize
from .module import Module, load
from .tape import Tape

__version__ = _native.version()
__all__ = [
    "Array",
    "CompileError",
    "Device",
    "DeviceError",
    "Error",
    "Kernel",
    "KernelWarning",
    "Module",
    "NoDeviceError",
    "Tape",
    "TrapError",
    "UsageError",
    "Vectorized",
    "asarray",
    "default_device",
    "devices",
    "load",
    "synchronize",
    "vectorize",
    "zeros",
    "zeros_like",
]
