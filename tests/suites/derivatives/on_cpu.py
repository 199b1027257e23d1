"""Builds a kernel's source for the CPU with doubles in place of its floats, and calls it."""

import ctypes
import functools
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

from harness import tools
from harness.process import call

from .arguments import Alias, Argument, Buffer, Values, with_addresses
from .differences import Model

KERNELS = tools.ROOT / "tests/derivatives"
MAX_ARGUMENTS = 8
LANGUAGES = {
    ".c": [],
    ".cpp": ["-std=c++20", "-lstdc++"],
    ".cl": ["-xc++", "-std=c++20", "-include", str(KERNELS / "opencl.hpp")],
}
BUILDING = threading.Lock()
# Tests of one kernel share its workgroup variables and statics.
RUNNING = threading.Lock()


@functools.cache
def load(source: Path) -> ctypes.CDLL:
    """The kernels reach the host through the symbols that they reach a GPU through."""
    with tempfile.TemporaryDirectory(prefix="unpoint-reference-") as folder:
        library = Path(folder) / "reference.so"
        if source.suffix == ".rs":
            call("reference", "rustc", "--edition=2021", "--crate-type=cdylib", source, "-o", library)
        else:
            options = ["-w", "-shared", "-fPIC", "-fuse-ld=lld", "-ffp-contract=off", "-DON_CPU", "-D__UNPOINT__"]
            headers = [f"-I{KERNELS}", f"-I{tools.ROOT / 'guest/include'}"]
            language = LANGUAGES[source.suffix]
            call("reference", tools.find("clang"), *options, *headers, *language, source, "-lm", "-o", library)
        return ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL if source.name == "host.c" else ctypes.RTLD_LOCAL)


def model_of(source: Path, name: str, arguments: Sequence[Argument], groups: int, workgroup_size: int) -> Model:
    with BUILDING:
        host, library = load(Path(__file__).with_name("host.c")), load(source)
    kernel = library[f"{name}_on_cpu" if source.suffix == ".rs" else name]
    buffers = {n: argument for n, argument in enumerate(arguments) if isinstance(argument, Buffer)}
    layouts = {n: buffer.layout(in_doubles=True) for n, buffer in buffers.items()}
    memory = {n: ctypes.create_string_buffer(layout.size) for n, layout in layouts.items()}
    words, sizes = (ctypes.c_size_t * MAX_ARGUMENTS)(), (ctypes.c_size_t * MAX_ARGUMENTS)()
    for n, argument in enumerate(arguments):
        if isinstance(argument, Buffer):
            words[n], sizes[n] = ctypes.addressof(memory[n]), layouts[n].size
        elif isinstance(argument, Alias | int):
            words[n] = words[argument.argument] if isinstance(argument, Alias) else argument

    def model(values: Values, is_centre: bool) -> Values:
        for n, layout in layouts.items():
            has_pointers = "P" in buffers[n].element
            numbers = with_addresses(values[n], arguments, words[:], in_doubles=True) if has_pointers else values[n]
            layout.pack_into(memory[n], 0, *numbers)
        with RUNNING:
            host.dispatch(kernel, words, sizes, groups, workgroup_size, is_centre)
        return [list(layouts[n].unpack(memory[n])) if n in buffers else [] for n in range(len(arguments))]

    return model
