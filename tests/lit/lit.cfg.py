"""Text tests: each file holds its own RUN lines. Run one with `lit -v tests/lit/AREA/FILE`."""

import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path

import lit.formats

root = Path(__file__).resolve().parents[2]
build = Path(lit_config.params.get("build", root / "build")).resolve()
output = build / "lit"
if " " in f"{root}{build}":
    # lit puts paths into commands unquoted, where a space would make `rm -rf %t` remove something else.
    plain = Path(tempfile.mkdtemp(prefix="unpoint-lit-"))
    atexit.register(shutil.rmtree, plain)
    root = shutil.copytree(root, plain / "source", ignore=shutil.ignore_patterns("build", ".git", "target"))
    (plain / "build").symlink_to(build)
    build, output = plain / "build", plain / "output"

tests = root / "tests"
sys.path.insert(0, str(tests))
from harness import tools

config.name = "unpoint"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".sir", ".c", ".cpp", ".cl", ".cu", ".rs", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests / "lit")
config.test_exec_root = str(output)

with_library = f"-I {root / 'include'} -L {build} -Wl,-rpath,{build} -lunpoint"
config.substitutions += [
    ("%unpoint", str(build / "unpoint")),
    ("%nvcc", str(build / "unpoint-nvcc")),
    ("%glslang", tools.find("glslang", "glslangValidator")),
    ("%python", sys.executable),
    ("%exits", f"{sys.executable} {tests / 'lit/Inputs/exits.py'}"),
    ("%text-targets", f"{sys.executable} {tests / 'lit/Inputs/text_targets.py'}"),
    ("%node-packages", str(tools.NODE_PACKAGES)),
    ("%examples", str(tests.parent / "examples")),
    ("%build", str(build)),
    ("%host-cc", f"clang -Wall -Werror {with_library}"),
    ("%host-cxx", f"clang++ -std=c++20 -Wall -Werror -I {tests / 'harness'} {with_library}"),
    ("%bench", str(root / "bench/bench.py")),
]
config.environment["PATH"] = tools.search_path()
config.environment["UNPOINT_BUILD"] = str(build)
# A test must not pass on what an earlier run left, nor fill the user's cache.
config.environment["UNPOINT_CACHE_BYTES"] = "0"
config.environment["PYTHONPATH"] = str(tests)
for name in ["HOME", "XDG_CACHE_HOME", "UNPOINT_CACHE", "CARGO_HOME", "RUSTUP_HOME"]:
    if name in os.environ:
        config.environment[name] = os.environ[name]

# `unpoint run` uses SwiftShader, which every set-up has, unless a test asks for another driver.
config.environment.update(tools.driver_environment("swiftshader"))
for driver, manifest in tools.drivers().items():
    config.available_features.add(driver)
    config.substitutions.append((f"%{driver}", f"env VK_DRIVER_FILES={manifest}"))

old_lavapipe = Path(f"/usr/share/vulkan/icd.d/lvp_icd.{os.uname().machine}.json")
if old_lavapipe.exists() and 'VERSION_ID="12"' in Path("/etc/os-release").read_text():
    config.available_features.add("old-lavapipe")
    config.substitutions.append(("%old-lavapipe", f"env VK_DRIVER_FILES={old_lavapipe}"))
layers = tools.CONDA / "share/vulkan/explicit_layer.d"
if (layers / "VkLayer_khronos_validation.json").exists():
    config.available_features.add("validation-layer")
    variables = f"VK_LAYER_PATH={layers} LD_LIBRARY_PATH={tools.CONDA / 'lib'} VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true"
    config.substitutions.append(("%validated", f"env {variables} VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation"))
if tools.DXC.exists():
    config.available_features.add("dxc")
if "ASAN_OPTIONS" in os.environ:
    config.available_features.add("sanitizers")
if (tools.CONDA / "bin/glslang").exists():
    config.available_features.add("current-glslang")
if shutil.which("rustc"):
    config.available_features.add("rustc")
