"""Where the outside tools and drivers are. scripts/setup.sh installs them."""

import functools
import os
import re
import shutil
from pathlib import Path

from .process import call

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(
    os.environ.get("UNPOINT_CACHE") or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "unpoint"
)
CONDA = CACHE / "conda"
NODE_PACKAGES = CACHE / "node"
JAVASCRIPT_TOOLS = CACHE / "javascript"
NAGA = CACHE / "naga/bin/naga"
NUMPY_PYTHON = CACHE / "numpy/bin/python"
SLANG_PYTHON = CACHE / "slang/bin/python"
DXC = CACHE / "dxc/libdxcompiler.so"
MLX_LIBRARY = CACHE / "mlx/mlx.metallib"
BUILD = Path(os.environ.get("UNPOINT_BUILD") or ROOT / "build").resolve()
LLVM_BIN = Path("/usr/lib/llvm-22/bin")


def search_path() -> str:
    """PATH, with the newer tools from conda-forge and those of LLVM 22 in front."""
    return os.pathsep.join([str(CONDA / "bin"), str(LLVM_BIN), os.environ["PATH"]])


def find(*names: str) -> str:
    """The first of these programs that is installed."""
    for name in names:
        if found := shutil.which(name, path=search_path()):
            return found
    raise SystemExit(f"{names[0]} is not installed; run `scripts/setup.sh test`")


def drivers() -> dict[str, Path]:
    """The manifests of the installed software drivers. Debian's lavapipe cuts loops short, so it is not one."""
    manifests = {
        "swiftshader": Path("/usr/lib/chromium/vk_swiftshader_icd.json"),
        "lavapipe": CONDA / f"share/vulkan/icd.d/lvp_icd.{os.uname().machine}.json",
    }
    return {name: path for name, path in manifests.items() if path.exists()}


@functools.cache
def gpu() -> str:
    """What `unpoint devices` says of the system's GPU. Empty if there is none."""
    devices = re.split(r"\n(?=\d)", call("list devices", BUILD / "unpoint", "devices").decode())
    return next((device for device in devices if "GPU" in device), "")


def base_of(driver: str) -> str:
    """The driver that does the work."""
    return min(drivers(), default="swiftshader") if driver == "strict" else driver


def subgroup_size(driver: str) -> int:
    if driver == "gpu":
        return int(re.findall(r"subgroup size: (\d+)", gpu())[0])
    return {"lavapipe": 8, "swiftshader": 4}[base_of(driver)]


def driver_environment(name: str) -> dict[str, str]:
    """Variables that show the Vulkan loader this driver alone. For `gpu` none are needed, since a GPU is preferred."""
    if name == "gpu":
        if not gpu():
            raise SystemExit("this machine has no GPU")
        return {}
    name = base_of(name)
    if name not in drivers():
        raise SystemExit(f"{name} is not installed; run `scripts/setup.sh test`")
    return {"VK_DRIVER_FILES": str(drivers()[name]), "XDG_RUNTIME_DIR": str(CACHE)}
