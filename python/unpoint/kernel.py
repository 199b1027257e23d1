"""A kernel as a Python function."""

import functools
import inspect
import json
import keyword
import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from . import _native
from .array import Array
from .datatypes import DType, NDArray, may_hold_pointers
from .device import Device
from .errors import UsageError
from .grid import Extent, Grid, grid_of
from .parameters import Parameter
from .recording import current_tape
from .staging import Staging
from .textures import Texture
from .witnesses import follow_launch, is_witnessed, wants_gradients

_LAUNCH_KEYWORDS = ("threads", "grid", "block", "shared")


@dataclass(slots=True)
class Launch:
    """The arguments of one call. The dictionaries are by their positions."""

    grid: Grid
    given: Sequence[Any]
    natives: list[Any] = field(default_factory=list)
    on_host: dict[int, NDArray] = field(default_factory=dict)
    textures: dict[int, Texture] = field(default_factory=dict)
    has_witnesses: bool = False


def kernels_of(program: _native.Program, device: Device, is_apart: bool) -> list["Kernel"]:
    entries = json.loads(program.signatures())["entries"]
    return [Kernel(program, entry, device, is_apart) for entry in entries if entry["stage"] == "compute"]


class Kernel:
    """An entry point of a `Module`. It is compiled when it is first called in a new way."""

    def __init__(self, program: _native.Program, entry: dict[str, Any], device: Device, is_apart: bool) -> None:
        """A kernel `is_apart` if its program is not that of the module's other kernels."""
        self.name: str = entry["name"]
        self.device = device
        self._program = program
        self._is_apart = is_apart
        self._block: list[int] = entry["workgroup_size"]
        self._parameters = [
            Parameter(one) for one in entry["args"] + entry.get("pointees", []) if one.get("present", True)
        ]
        self._variants: dict[tuple[str, ...], Kernel] = {}
        self._is_prepared = False
        self._prints = False
        declared = ", ".join(f"{one.name}: {one.spelling}" for one in self._parameters)
        self.__name__ = self.name
        self.__doc__ = (
            f"{self.name}({declared}), at {entry['file']}:{entry['line']}\n\n{inspect.getdoc(Kernel.__call__)}"
        )

    @functools.cached_property
    def __signature__(self) -> inspect.Signature:
        def declare(position: int, parameter: Parameter) -> inspect.Parameter:
            name = parameter.name if parameter.name.isidentifier() else f"arg{position}"
            name += "_" if keyword.iskeyword(name) or name in _LAUNCH_KEYWORDS else ""
            return inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=parameter.spelling)

        sizes = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in _LAUNCH_KEYWORDS]
        return inspect.Signature([*(declare(*item) for item in enumerate(self._parameters)), *sizes])

    def __repr__(self) -> str:
        return f"<unpoint.Kernel {self.name}({', '.join(f'{one.name}: {one.spelling}' for one in self._parameters)})>"

    def dtype(self, parameter: str) -> DType:
        """The NumPy type of a value, or of a buffer's elements, with the source's layout."""
        for one in self._parameters:
            if one.name == parameter:
                return one.dtype
        raise KeyError(f"{self.name}() has no parameter '{parameter}'")

    def __call__(
        self,
        /,
        *arguments: Any,
        threads: Extent | None = None,
        grid: Extent | None = None,
        block: Extent | None = None,
        shared: int | None = None,
        **named: Any,
    ) -> None:
        """Launches exactly `threads` invocations, or a `grid` of workgroups. `block` is the size of those.

        `shared` is the bytes of CUDA's dynamic shared memory. A NumPy array is copied in, and back if the kernel writes
        it. With only device arrays, the call returns before the kernel has ended.
        """
        kernel = self if shared is None else self._variant(f"--dynamic-shared={operator.index(shared)}")
        kernel._run(grid_of(threads, grid, block, self._block), self._in_order(arguments, named))

    def _variant(self, *options: str) -> "Kernel":
        if options not in self._variants:
            (self._variants[options],) = kernels_of(
                self._program.derive(self.name, options), self.device, is_apart=True
            )
        return self._variants[options]

    def _in_order(self, arguments: Sequence[Any], named: dict[str, Any]) -> Sequence[Any]:
        if not named and len(arguments) == len(self._parameters):
            return arguments
        try:
            return self.__signature__.bind(*arguments, **named).args
        except TypeError as error:
            names = ", ".join(one.name for one in self._parameters)
            count = len(arguments) + len(named)
            raise TypeError(
                f"{self.name}({names}) takes {len(self._parameters)} arguments, and got {count}: {error}"
            ) from None

    def _convert(self, grid: Grid, given: Sequence[Any]) -> Launch:
        launch = Launch(grid, given)
        add = launch.natives.append
        for position, parameter in enumerate(self._parameters):
            value, kind = given[position], parameter.kind
            is_on_device = isinstance(value, Array)
            if is_on_device and value._allocation.witness:
                launch.has_witnesses = True
            if kind == "value":
                add(parameter.pack(value))
            elif kind == "buffer" and is_on_device:
                if value.device is not self.device:
                    raise UsageError(f"the array for '{parameter.name}' is on another device than {self.name}()")
                parameter.check_elements(value)
                add(value._buffer)
            elif kind == "buffer":
                if value is not None:
                    launch.on_host[position] = parameter.host_array(value)
                add(None)
            elif kind == "texture":
                launch.textures[position] = Texture(parameter, value, self.device)
                add(launch.textures[position].image)
            elif kind == "sampler":
                if not isinstance(value, str):
                    raise TypeError(f"'{parameter.name}' is a sampler, which takes modes such as 'linear,repeat'")
                add(value)
            else:
                if not hasattr(value, "__index__") or not 0 < operator.index(value) < 1 << 32:
                    raise TypeError(f"'{parameter.name}' is workgroup memory, which takes a positive number of bytes")
                add(operator.index(value))
        return launch

    def _may_be_given_pointers(self) -> bool:
        return any(one.kind == "buffer" and may_hold_pointers(one.type) for one in self._parameters)

    def _prepare(self, launch: Launch) -> list[int]:
        """Compiles it, and says which arguments it writes."""
        # An empty launch has the outputs of any other.
        grid = launch.grid if all(launch.grid[1:4]) else (launch.grid[0], 1, 1, 1, *launch.grid[4:])
        written, effects = self._program.prepare(self.name, grid, launch.natives)
        if effects & _native.SHARES_STATICS and current_tape.get():
            raise UsageError(f"a tape cannot record {self.name}(), which uses a shared static; keep that in an array")
        if effects & _native.SHARES_HEAP and current_tape.get() and self._may_be_given_pointers():
            raise UsageError(
                f"a tape cannot record {self.name}(), which may use blocks that an earlier launch left on the heap; "
                "keep that data in an array"
            )
        if effects & _native.SHARES_STATICS and self._is_apart:
            raise UsageError(
                f"{self.name}() would not share its statics with the module's other kernels; "
                "when you load it, name it in entries=, and give --dynamic-shared in flags="
            )
        # A null argument may have taken a print out of this form of the kernel.
        self._is_prepared |= all(native is not None for native in launch.natives)
        self._prints |= bool(effects & _native.PRINTS)
        return written

    def _run(self, grid: Grid, given: Sequence[Any]) -> None:
        launch, tape, queue = self._convert(grid, given), current_tape.get(), self.device._queue
        if launch.on_host or launch.textures or launch.has_witnesses or tape or not self._is_prepared or self._is_apart:
            self._run_with_copies(launch)
        else:
            queue.launch(self._program, self.name, grid, launch.natives)
        if not tape:
            self.device._unrecorded_calls += 1
        if self._prints:
            queue.synchronize()

    def _run_with_copies(self, launch: Launch) -> None:
        staging = Staging(self.device, launch.on_host)
        for position, copy in staging.copies.items():
            launch.natives[position] = copy._buffer
        written = self._prepare(launch)
        outputs = staging.outputs(self._parameters, written)
        written_textures = [texture for position, texture in launch.textures.items() if written[position]]
        for position, texture in launch.textures.items():
            if written[position] and not all(isinstance(one, Array) or one.flags.writeable for one in texture.levels):
                raise ValueError(f"the kernel writes '{self._parameters[position].name}', but that is read-only")
        tape = current_tape.get()
        step = tape._step_for(self, launch, staging.copies, written) if tape else None
        arrays = {position: one for position, one in enumerate(launch.given) if isinstance(one, Array)}
        is_followed = launch.has_witnesses and not (tape and wants_gradients())
        witnessed = [array for array in arrays.values() if is_followed and is_witnessed(array)]
        self.device._queue.launch(self._program, self.name, launch.grid, launch.natives)
        if is_followed:
            follow_launch((array for position, array in arrays.items() if written[position]), witnessed)
        if tape and step:
            tape._record_launch(step)
        if launch.on_host:
            self.device.synchronize()
        staging.copy_back(outputs)
        for texture in written_textures:
            texture.copy_back()
