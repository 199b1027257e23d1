"""Loading sources."""

import errno
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import _native
from .device import Device, default_device
from .kernel import Kernel, kernels_of

_EXTENSIONS = {
    "c": "c",
    "c++": "cpp",
    "cpp": "cpp",
    "cuda": "cu",
    "hip": "hip",
    "opencl": "cl",
    "rust": "rs",
    "llvm": "ll",
    "air": "air",
}


@dataclass(frozen=True)
class _Inputs:
    device: Device
    paths: list[bytes]
    sources: list[tuple[str, bytes]]
    flags: list[str]

    def parse(self, *options: str) -> _native.Program:
        return self.device._native.load(self.paths, self.sources, [*self.flags, *options])


class Module:
    """The kernels of some sources, as attributes. `load` makes one.

    `module["scale<float>"]` instantiates a template, and also reaches a name that is no identifier. Iterating gives the
    names.
    """

    def __init__(self, inputs: _Inputs, entries: Sequence[str]) -> None:
        self._inputs = inputs
        program = inputs.parse("--allow-no-entry", *(f"--entry={name}" for name in entries))
        self._kernels = {kernel.name: kernel for kernel in kernels_of(program, inputs.device, is_apart=False)}
        self._others: dict[str, Kernel] = {}
        vars(self).update({name: kernel for name, kernel in self._kernels.items() if name not in vars(self)})

    def __getattr__(self, name: str) -> Kernel:
        known = ", ".join(vars(self).get("_kernels", ())) or "none"
        raise AttributeError(f"the module has no kernel '{name}'; it has {known}")

    def __getitem__(self, name: str) -> Kernel:
        """A name that it does not have yet makes it read the sources again."""
        kernel = self._kernels.get(name) or self._others.get(name)
        if not kernel:
            kernel = self._entry(name)
            kernel = self._others[name] = self._kernels.get(kernel.name, kernel)
        return kernel

    def _entry(self, name: str, *options: str) -> Kernel:
        kernels = kernels_of(self._inputs.parse(f"--entry={name}", *options), self._inputs.device, is_apart=True)
        if len(kernels) != 1:
            raise KeyError(f"'{name}' is no kernel, or flags= names other entries too")
        return kernels[0]

    def __iter__(self) -> Iterator[str]:
        return iter(self._kernels)

    def __repr__(self) -> str:
        return f"<unpoint.Module with {', '.join(self._kernels) or 'no kernels'}>"


def load(
    *paths: str | os.PathLike[str],
    source: str | bytes | None = None,
    language: str | None = None,
    flags: Sequence[str | os.PathLike[str]] = (),
    entries: Sequence[str] = (),
    device: Device | None = None,
) -> Module:
    """Parses files, a `source` in some `language`, or both, and links them.

    `language` is c, c++, cuda, hip, opencl, rust, llvm or air. `flags` are options of `unpoint compile`, such as
    `-DN=4`. `entries` names the kernels, in place of those that the source marks.
    """
    if not paths and source is None:
        raise TypeError("load() needs a path, or source=")
    if (source is None) != (language is None):
        raise TypeError("source= and language= go together; a file's language follows from its extension")
    if isinstance(flags, str) or isinstance(entries, str):
        raise TypeError("flags= and entries= take lists of words")
    sources = []
    if source is not None and language is not None:
        if language.lower() not in _EXTENSIONS:
            raise ValueError(f"there is no language '{language}'; there are {', '.join(_EXTENSIONS)}")
        sources.append(
            (f"source.{_EXTENSIONS[language.lower()]}", source.encode() if isinstance(source, str) else source)
        )
    # A trap is reported, and a template instantiated, after the working folder may have changed.
    files = [Path(path).absolute() for path in paths]
    for file in files:
        if not file.exists():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(file))
    words = [os.fspath(flag) for flag in flags]
    return Module(_Inputs(device or default_device(), [os.fsencode(file) for file in files], sources, words), entries)
