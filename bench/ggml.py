"""ggml has operations that its authors wrote twice: in OpenCL C, which we compile, and in tuned GLSL."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import geometric_mean, median

from harness import tools
from harness.kernel import Kernel, Size, compile_kernel, launch, write_job
from harness.process import Failure, call
from shaders import RADV, ROUNDS_IN_A_PROCESS, ask_device, count_differences, encode
from tables import print_table
from workloads import Argument, floats

SOURCE = tools.CACHE / "ggml"
# ggml builds its OpenCL kernels with these.
FLAGS = [
    "-cl-std=CL3.0",
    "-cl-mad-enable",
    "-cl-unsafe-math-optimizations",
    "-cl-finite-math-only",
    "-cl-fast-relaxed-math",
]
TYPES = ["-DA_TYPE=float", "-DD_TYPE=float", "-DFLOAT_TYPE=float"]
COLUMNS, ROWS = 1024, 256
COUNT = COLUMNS * ROWS
TOLERANCE = 1e-3


@dataclass(frozen=True)
class Operation:
    """Both sides take the same buffers, of which the last is the output. The OpenCL kernel has an offset after each."""

    name: str
    kernel: str
    inputs: int
    values: Sequence[Argument]
    size: Size
    groups: Size
    twin_values: Sequence[Argument]
    twin_size: Size
    twin_groups: Size


def wide(number: int) -> bytes:
    return struct.pack("<Q", number)


SHAPE = [COLUMNS, ROWS, 1, 1, 1, COLUMNS, COUNT, COUNT]
STRIDES = SHAPE[4:]
# A divisor is a multiplier, which for a power of two is 1, and a shift.
DIVISORS = [part for size in (COUNT, COUNT, COLUMNS) for part in (1, size.bit_length() - 1)]
OPERATIONS = {
    "scale.cl": Operation(
        "scale", "kernel_scale_f32_4", 1, [1.5, 0.25], (128, 1, 1), (COUNT // 512, 1, 1),
        [COUNT, *SHAPE, *SHAPE, 0, 1.5, 0.25, bytes(40)], (128, 1, 1), (1, COUNT // 512, 1),
    ),
    "diag_mask_inf.cl": Operation(
        "diag_mask_inf", "kernel_diag_mask_inf", 1, [COLUMNS, ROWS, 400], (512, 1, 1), (COLUMNS // 512, ROWS, 1),
        [COLUMNS, ROWS, 400], (1, 512, 1), (ROWS, COLUMNS // 512, 1),
    ),
    "tsembd.cl": Operation(
        "timestep_embedding", "kernel_timestep_embedding", 1, [4 * COLUMNS, COLUMNS, 10000],
        (256, 1, 1), (COLUMNS // 512, ROWS, 1),
        [COLUMNS, COLUMNS, 10000], (256, 1, 1), (COLUMNS // 512, ROWS, 1),
    ),
    "glu.cl": Operation(
        "swiglu", "kernel_swiglu", 2, [wide(4 * COLUMNS), wide(4 * COLUMNS), COLUMNS, wide(4 * COLUMNS), 0, 0],
        (512, 1, 1), (ROWS, 1, 1),
        [COUNT, COLUMNS, COLUMNS, 2, 0, 0, *STRIDES * 3, ROWS, 1, 0, *DIVISORS], (512, 1, 1), (1, COUNT // 512, 1),
    ),
}  # fmt: skip


def compile_twin(operation: Operation, value_bytes: int, folder: Path) -> Kernel:
    shaders, spirv = SOURCE / "ggml-vulkan/vulkan-shaders", folder / "kernel.spv"
    includes = ["-P#extension GL_GOOGLE_include_directive : require", f"-I{shaders}"]
    source = shaders / f"{operation.name}.comp"
    call("compile", tools.find("glslang"), "--target-env", "vulkan1.1", *TYPES, *includes, source, "-o", spirv)
    call("compile", tools.find("spirv-opt"), "-O", spirv, "-o", spirv)
    buffers = [
        {"kind": "buffer", "set": 0, "binding": index, "access": "read_write"} for index in range(operation.inputs + 1)
    ]
    entry = {
        "symbol": "main",
        "workgroup_size": operation.twin_size,
        "features": [],
        "args": [*buffers, {"kind": "value", "offset": 0, "size": value_bytes}],
        "params": {"kind": "push_constant", "size": value_bytes},
        "internal": [],
    }
    return Kernel("spirv", spirv, entry)


def prepare(file: str, operation: Operation, flags: Sequence[str], folder: Path) -> list[Path]:
    """Checks that the two sides agree, and gives their jobs."""
    for side in ("ours", "twin"):
        (folder / side).mkdir(parents=True, exist_ok=True)
    buffers = [*(floats(Random(n), COUNT) for n in range(operation.inputs)), bytes(4 * COUNT)]
    source = SOURCE / "ggml-opencl/kernels" / file
    options = [*FLAGS, "--push-constants", "-w", *flags]
    ours = compile_kernel(source, operation.kernel, operation.size, "spirv", options, folder / "ours")
    arguments = [*(part for buffer in buffers for part in (buffer, wide(0))), *map(encode, operation.values)]
    values = b"".join(map(encode, operation.twin_values))
    sides = [
        (ours, arguments, operation.groups),
        (compile_twin(operation, len(values), folder / "twin"), [*buffers, values], operation.twin_groups),
    ]
    got, want = (launch(*side, "lavapipe") for side in sides)
    if want[-2] == buffers[-1] or count_differences(got[2 * operation.inputs], want[-2], TOLERANCE):
        raise Failure(f"ggml's {operation.name}: the two sides differ")
    return [write_job(*side).path for side in sides]


def measure(flags: Sequence[str], rounds: int, folder: Path) -> None:
    if not SOURCE.exists() or "lavapipe" not in tools.drivers():
        print("ggml's operations need `scripts/setup.sh bench` and a current lavapipe, and are left out.\n")
        return
    one_thread = tools.driver_environment("lavapipe") | {"LP_NUM_THREADS": "0"}
    turns = min(rounds, ROUNDS_IN_A_PROCESS)
    rows, ratios = [], []
    for file, operation in OPERATIONS.items():
        jobs = prepare(file, operation, flags, folder / "ggml" / operation.name)
        runs = [ask_device(["--time", turns], jobs, one_thread) for _ in range(rounds // turns)]
        ours, twin = ([timing["processor"] * 1e3 for run in runs for timing in run[side]] for side in (0, 1))
        ratios.append(median(a / b for a, b in zip(ours, twin, strict=True)))
        counts = [str(code["statistics"]["Instructions"]) for code in ask_device(["--statistics"], jobs, RADV)]
        rows.append(
            [operation.name, f"{ratios[-1]:.2f}", f"{median(ours):.2f} / {median(twin):.2f}", " / ".join(counts)]
        )
    rows.append(["Geometric mean", f"{geometric_mean(ratios):.2f}"])
    print_table(
        "ggml: its OpenCL through us / its GLSL", ["Operation", "Ratio", "lavapipe, ms", "AMD instructions"], rows
    )
