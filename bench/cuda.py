"""Compares kernels of NVIDIA's samples with what Clang makes of them as HIP, and CUDA's launches with Vulkan's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from harness import tools
from harness.kernel import compile_kernel
from harness.process import Failure, call
from native import count_in_listing, count_instructions, list_native
from runtime import software_driver, time_launches
from suites.cuda import NVCC, SAMPLES
from tables import print_table

HERE = Path(__file__).resolve().parent
COMMON = f"-I{SAMPLES / 'Common'}"


@dataclass(frozen=True)
class Sample:
    file: str
    kernel: str
    block: tuple[int, int]
    flags: Sequence[str] = ()
    clang_flags: Sequence[str] = ()

    @property
    def source(self) -> Path:
        return next(SAMPLES.glob(f"Samples/*/{self.file}"))


# Chosen before any was measured. The blocks are those that the samples launch.
KERNELS = [
    Sample("vectorAdd/vectorAdd.cu", "vectorAdd", (256, 1)),
    Sample("matrixMul/matrixMul.cu", "MatrixMulCUDA<32>", (32, 32)),
    Sample("BlackScholes/BlackScholes.cu", "BlackScholesGPU", (128, 1)),
    Sample("convolutionSeparable/convolutionSeparable.cu", "convolutionRowsKernel", (16, 4)),
    Sample("histogram/histogram256.cu", "histogram256Kernel", (192, 1)),
    Sample("scan/scan.cu", "scanExclusiveShared", (256, 1)),
    Sample("sortingNetworks/bitonicSort.cu", "bitonicSortShared", (512, 1)),
    Sample("transpose/transpose.cu", "transposeNoBankConflicts", (16, 16)),
    # Only Clang would unroll its reduction, which would flatter us.
    Sample("scalarProd/scalarProd.cu", "scalarProdGPU", (256, 1), clang_flags=["-fno-unroll-loops"]),
    Sample("fastWalshTransform/fastWalshTransform.cu", "fwtBatch1Kernel", (512, 1), ["--dynamic-shared=8192"]),
]


def count_as_hip(sample: Sample, folder: Path) -> int:
    """For the chip and the subnormals that RADV has."""
    chip = ["-xhip", "--cuda-device-only", "--offload-arch=gfx1030", "-fgpu-flush-denormals-to-zero"]
    headers = ["-nogpuinc", f"-I{HERE / 'hip'}", f"-I{tools.BUILD / 'share/unpoint/cuda'}", "-include", "prelude.h"]
    block = [f"-DBLOCK_{axis}={size}" for axis, size in zip("XY", sample.block, strict=True)]
    listing = list_native(sample.source, [*chip, *headers, COMMON, *block, *sample.clang_flags, "-w"])
    (folder / "clang.s").write_text(listing)
    if "s_swappc" in listing:
        raise Failure(f"{sample.kernel}: Clang keeps a call, whose instructions would not be counted")
    symbols = re.findall(r"\.amdhsa_kernel (\w+)", listing)
    names = call("demangle", tools.find("llvm-cxxfilt"), "--no-params", *symbols).decode().splitlines()
    return count_in_listing(listing, symbols[names.index(sample.kernel)])


def compare_kernels(flags: Sequence[str], folder: Path, keep: bool) -> None:
    rows, ratios = [], []
    for sample in KERNELS:
        own = folder / Path(sample.file).parent
        own.mkdir(exist_ok=True)
        options = [COMMON, "--features=all,addresses", *sample.flags, *flags]
        kernel = compile_kernel(sample.source, sample.kernel, (*sample.block, 1), "spirv", options, own)
        ours, native = count_instructions(kernel, keep), count_as_hip(sample, own)
        ratios.append(ours / native)
        rows.append([f"`{sample.kernel}`", f"{ratios[-1]:.2f}", f"{ours} / {native}"])
    rows.append(["Geometric mean", f"{geometric_mean(ratios):.2f}"])
    print_table("CUDA kernels for an AMD GPU: ours / Clang's as HIP", ["Kernel", "Ratio", "Instructions"], rows)


def measure_launches(rounds: int, folder: Path) -> None:
    spirv, host = folder / "mix.spv", folder / "launches"
    call("compile", tools.BUILD / "unpoint", "compile", HERE / "kernels/mix.cu", "--push-constants", "-o", spirv)
    options = ["-std=c++20", "-O2", f"-I{tools.ROOT / 'tests/harness'}"]
    call("build", NVCC, *options, HERE / "launches.cu", "-lvulkan", "-o", host)
    time_launches("CUDA launches", [host, spirv], software_driver(), rounds)


def measure(flags: Sequence[str], rounds: int, folder: Path, keep: bool) -> None:
    own = folder / "cuda"
    own.mkdir(exist_ok=True)
    if SAMPLES.exists():
        compare_kernels(flags, own, keep)
    else:
        print("NVIDIA's samples are not installed, so their kernels are left out.\n")
    measure_launches(rounds, own)
