"""Counts the AMD instructions of a kernel through a shader, and straight from Clang's AMDGPU back end."""

import re
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from harness import tools
from harness.kernel import Kernel, compile_kernel, write_job
from harness.process import call
from shaders import RADV, ask_device, keep_listings
from tables import print_table

SOURCE = Path(__file__).parent / "kernels/native.cl"
LIBRARY = "/usr/lib/clc/gfx1030-amdgcn-mesa-mesa3d.bc"
LANGUAGE = "-cl-std=CL2.0"
TARGETS = {"spirv": "SPIR-V", "glsl": "GLSL"}
# This RADV is older than that extension, and keeps lanes together without it.
WITHOUT_RECONVERGENCE = [
    "--features=int8,int16,int64,f16,f64,fma,subgroups,storage8,storage16,specials,round_even,subnormals16",
    "--quirks=wrapping_counters",
]
MLX_KERNELS = ["rmsfloat16", "block_softmax_float16", "gemv_float16_bm4_bn1_sm1_sn32_tm4_tn4_nc0_axpby0"]
HALVES = Path(__file__).parent / "kernels/halves.c"
HALF_FEATURES = ["none", "f16", "f16,subnormals"]


def list_native(source: Path, flags: Sequence[object]) -> str:
    """For the width of a wave that RADV has. Neither side unrolls a loop in part."""
    loops = ["-mllvm", "-unroll-runtime=false", "-mllvm", "-unroll-allow-partial=false"]
    options = [*flags, "-nogpulib", "-mwavefrontsize64", *loops, "-O2", "-S", "-o-"]
    return call("clang", tools.find("clang-22"), *options, source).decode()


def count_in_listing(listing: str, symbol: str) -> int:
    body = listing.partition(f"\n{symbol}:")[2].partition("\n.Lfunc_end")[0]
    return len(re.findall(r"^\t[a-z]+_", body, re.MULTILINE))


def count_native() -> dict[str, int]:
    """For the chip and the subnormals that RADV has."""
    chip = ["--target=amdgcn-mesa-mesa3d", "-mcpu=gfx1030", "-cl-denorms-are-zero"]
    listing = list_native(SOURCE, [*chip, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", LIBRARY, LANGUAGE])
    names = re.findall(r"^kernel void (\w+)", SOURCE.read_text(), re.MULTILINE)
    return {name: count_in_listing(listing, name) for name in names}


def count_instructions(kernel: Kernel, keep: bool = False) -> int:
    job = write_job(kernel, [bytes(argument.get("size", 16)) for argument in kernel.entry["args"]], (1, 1, 1))
    (code,) = ask_device(["--listings" if keep else "--statistics"], [job.path], RADV)
    if keep:
        keep_listings(kernel, code["listings"])
    return int(code["statistics"]["Instructions"])


def count_ours(source: Path, name: str, flags: Sequence[str], folder: Path) -> list[int]:
    """For each of `TARGETS`."""
    counts = []
    for target in TARGETS:
        own = folder / "native" / name / target
        own.mkdir(parents=True, exist_ok=True)
        counts.append(count_instructions(compile_kernel(source, name, (128, 1, 1), target, flags, own)))
    return counts


def compare_targets(flags: Sequence[str], folder: Path) -> None:
    rows = []
    for name in MLX_KERNELS:
        options = [*WITHOUT_RECONVERGENCE, "--subgroup-size=64", *flags]
        spirv, glsl = count_ours(tools.MLX_LIBRARY, name, options, folder)
        rows.append([name, f"{glsl / spirv:.2f}", f"{glsl} / {spirv}"])
    print_table("MLX's kernels on halves: GLSL / SPIR-V", ["Kernel", "Ratio", "Instructions"], rows)


def count_through_naga(source: Path, name: str, flags: Sequence[str], folder: Path) -> int:
    folder.mkdir(parents=True, exist_ok=True)
    kernel = compile_kernel(source, name, (128, 1, 1), "wgsl", flags, folder)
    spirv = folder / "kernel.spv"
    call("naga", tools.NAGA, kernel.shader, spirv)
    return count_instructions(Kernel("spirv", spirv, kernel.entry))


def compare_halves(flags: Sequence[str], folder: Path) -> None:
    """naga has no subgroups, so MLX's are emulated."""
    kernels = [(HALVES, name, ["-ffast-math"]) for name in re.findall(r"^void (\w+)", HALVES.read_text(), re.MULTILINE)]
    kernels += [(tools.MLX_LIBRARY, name, []) for name in MLX_KERNELS if tools.MLX_LIBRARY.exists()]
    rows = []
    for source, name, own in kernels:
        counts = [
            count_through_naga(source, name, [*own, f"--features={features}", *flags], folder / "halves" / name)
            for features in HALF_FEATURES
        ]
        rows.append([name, *map(str, counts)])
    print_table("Instructions for halves in WGSL, by features", ["Kernel", *HALF_FEATURES], rows)


def measure(flags: Sequence[str], folder: Path) -> None:
    rows, ratios = [], []
    for name, native in count_native().items():
        ours = count_ours(SOURCE, name, [LANGUAGE, "--features=all,addresses", *flags], folder)
        ratios.append([count / native for count in ours])
        rows.append([name, *(f"{ratio:.2f}" for ratio in ratios[-1]), str(native)])
    rows.append(["Geometric mean", *(f"{geometric_mean(column):.2f}" for column in zip(*ratios, strict=True))])
    print_table("Instructions for an AMD GPU, against Clang's own", ["Kernel", *TARGETS.values(), "Clang's"], rows)
    if tools.NAGA.exists():
        compare_halves(flags, folder)
    if tools.MLX_LIBRARY.exists():
        compare_targets(flags, folder)
    else:
        print("MLX is not installed, so its kernels are left out.\n")
