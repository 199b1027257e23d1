import inspect
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import unpoint

DOUBLING = {
    "c": "#include <unpoint/gpu.h>\nUNPOINT_KERNEL void twice(float *y) { y[unpoint_global_id(0)] *= 2; }",
    "c++": "#include <unpoint/gpu.h>\n#include <vector>\n"
    "UNPOINT_KERNEL void twice(float *y) { std::vector<int> two(2); y[unpoint_global_id(0)] *= two.size(); }",
    "cuda": "__global__ void twice(float *y) { y[threadIdx.x] *= 2; }",
    "hip": "#include <hip/hip_runtime.h>\n__global__ void twice(float *y) { y[threadIdx.x] *= 2; }",
    "opencl": "kernel void twice(global float *y) { y[get_global_id(0)] *= 2; }",
    "rust": "#![no_std]\n#[unpoint::kernel]\n"
    "pub fn twice(y: &mut [f32]) { y[unpoint::global_id().x as usize] *= 2.0; }",
}


@pytest.mark.parametrize("language", DOUBLING)
def test_each_language(language):
    if language == "rust" and not shutil.which("rustc"):
        pytest.skip("needs rustc")
    y = np.arange(5, dtype="f4")
    unpoint.load(source=DOUBLING[language], language=language).twice(y, threads=4)
    assert y.tolist() == [0, 2, 4, 6, 4]


def test_readme(root, run_python):
    code, shown = re.search(r"```python\n(.*?)# (\[.*?)\n```", (root / "README.md").read_text(), re.DOTALL).groups()
    assert run_python(code).stdout.strip() == shown


def test_files_as_people_save_them(tmp_path, monkeypatch):
    (tmp_path / "é one").mkdir()
    (tmp_path / "é one/K.CU").write_bytes(
        b"\xef\xbb\xbf__device__ int f();\r\n__global__ void k(int *y) { *y = f() + N; }\r\n"
    )
    monkeypatch.chdir(tmp_path)
    module = unpoint.load("é one/K.CU", source="__device__ int f() { return 4; }", language="CUDA", flags=["-DN=3"])
    y = np.zeros(1, "i4")
    module.k(y, threads=1)
    assert y[0] == 7


def test_the_wheel_has_the_systems_headers(tmp_path):
    (tmp_path / "k.cpp").write_text("#include <bits/stdc++.h>\n#include <unpoint/gpu.h>\nUNPOINT_KERNEL void k() {}\n")
    package = Path(unpoint.__file__).parent
    subprocess.run([package / "compiler/unpoint", "compile", "k.cpp", "-o", "k.spv", "-MD"], cwd=tmp_path, check=True)
    (listing,) = tmp_path.glob("*.d")
    assert "sysroot/usr/include/stdio.h" in listing.read_text()
    assert " /usr/" not in listing.read_text()
    needed = subprocess.run(
        ["ldd", package / "compiler/unpoint", unpoint._native.__file__], capture_output=True, text=True
    )
    assert set(re.findall(r"^\tlib(\w+)", needed.stdout, re.MULTILINE)) <= {"c", "m", "gcc_s", "unpoint"}


def test_signatures(saxpy):
    assert str(inspect.signature(saxpy)).startswith("(y: 'float *', x: 'const float *', a: 'float', *, threads=None")
    assert "saxpy.cu:1" in saxpy.__doc__
    assert saxpy.dtype("x") == np.float32


def test_unknown_kernel(cuda):
    module = cuda("__global__ void one() {} __global__ void two() {}")
    assert list(module) == ["one", "two"]
    assert "one" in dir(module)
    with pytest.raises(AttributeError, match="no kernel 'three'; it has one, two"):
        module.three  # noqa: B018
    with pytest.raises(unpoint.CompileError, match="no external function is named 'three'"):
        module["three"]


def test_templates(cuda):
    module = cuda("namespace n { template <class T, int N = 2> __global__ void scale(T *y) { y[threadIdx.x] *= N; } }")
    whole, real = np.ones(2, "i2"), np.ones(2)
    module["scale<short>"](whole, threads=2)
    module["n::scale<double, 1 + 2>"](real, threads=2)
    assert (whole.tolist(), real.tolist()) == ([2, 2], [3, 3])
    with pytest.raises(unpoint.CompileError, match="nothing"):
        module["scale<nothing>"]


def test_statics_are_shared_or_refused(cuda):
    source = """__device__ int total;
        template <int N> __global__ void add() { atomicAdd(&total, N); }
        __global__ void get(int *y) { *y = atomicAdd(&total, 0); }"""
    with pytest.raises(unpoint.UsageError, match="entries="):
        cuda(source)["add<2>"](threads=3)
    module, y = cuda(source, entries=["add<2>", "get"]), np.zeros(1, "i4")
    module["add<2>"](threads=3)
    module.get(y, threads=1)
    assert y[0] == 6


def test_compile_errors(cuda):
    with pytest.raises(unpoint.CompileError, match=r"2 \| +\*y = missing;") as raised:
        cuda("__global__ void k(int *y) {\n  *y = missing;\n}")
    assert (raised.value.filename, raised.value.lineno) == ("source.cu", 2)
    late = cuda("__device__ int elsewhere();\n__global__ void k(int *y) { *y = elsewhere(); }")
    with pytest.raises(unpoint.CompileError, match=r"2 \| __global__ void k"):
        late.k(np.zeros(1, "i4"), threads=1)


def test_wrong_calls(tmp_path):
    with pytest.raises(FileNotFoundError):
        unpoint.load(tmp_path / "none.c")
    with pytest.raises(ValueError, match="no language"):
        unpoint.load(source="", language="go")
    with pytest.raises(TypeError, match="go together"):
        unpoint.load(source="")
    with pytest.raises(unpoint.UsageError, match="--nothing"):
        unpoint.load(source="", language="c", flags=["--nothing"])


def test_no_driver(run_python):
    result = run_python("import unpoint; unpoint.zeros(1)", env=os.environ | {"VK_DRIVER_FILES": "/dev/null/none.json"})
    assert re.search(r"NoDeviceError: .*Install", result.stderr, re.DOTALL)
