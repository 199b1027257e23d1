"""A function that is no kernel, applied to each element of arrays."""

import inspect
import itertools
import math
from collections.abc import Container, Mapping, Sequence
from typing import Any

import numpy as np

from .array import Array, on_host, zeros
from .datatypes import NDArray
from .grid import grid_of
from .kernel import Kernel
from .module import Module
from .parameters import Parameter
from .recording import current_tape

_RUNS = 4


def _runs_of_axes(own: Sequence[int], shape: Sequence[int]) -> list[tuple[int, int]]:
    """As `--broadcast` takes them: the stride in the result and the length of each run of axes that the array has."""
    own = (1,) * (len(shape) - len(own)) + tuple(own)
    axes = [axis for axis, extent in enumerate(shape) if extent != 1]
    groups = [list(group) for has, group in itertools.groupby(axes, lambda axis: own[axis] != 1) if has]
    if len(groups) > _RUNS:
        raise ValueError(f"broadcasting {own} to {shape} takes more than {_RUNS} runs of axes")
    runs = [(math.prod(shape[group[-1] + 1 :]), math.prod(shape[axis] for axis in group)) for group in groups]
    return runs + [(1, 1)] * (_RUNS - len(runs))


def _as_array(parameter: Parameter, value: Any) -> Array | NDArray | None:
    """None if it is one value."""
    if isinstance(value, Array):
        return value
    if isinstance(value, list | tuple):
        try:
            parameter.pack(value)
        except (TypeError, OverflowError):
            rows = [_as_array(parameter, item) for item in value]
            for row in rows:
                if row is not None:
                    parameter.check_elements(row)
            items = [
                parameter.host_array([item])[0] if row is None else row for item, row in zip(value, rows, strict=True)
            ]
            return np.array(items, parameter.dtype.base) if items else np.empty(0, parameter.dtype)
        return None
    if isinstance(value, Mapping | np.generic) or not (hasattr(value, "__array__") or hasattr(value, "__dlpack__")):
        return None
    return on_host(value) if np.ndim(value) else None


def _outer_shape(parameter: Parameter, array: Array | NDArray) -> tuple[int, ...]:
    """Less the axes that make up one element."""
    parameter.check_elements(array)
    for axes in range(array.ndim, -1, -1):
        if math.prod(array.shape[axes:]) * array.dtype.itemsize == parameter.type["size"]:
            return array.shape[:axes]
    raise TypeError(f"'{parameter.name}' is {parameter.spelling}, and the last axes of {array.shape} do not make one")


def _referred(parameter: Parameter, value: Any) -> Array | NDArray:
    """A reference always takes an array, if only of one element."""
    if parameter.points_to_constant:
        array = _as_array(parameter, value)
        return parameter.host_array([value]).reshape(parameter.dtype.shape) if array is None else array
    if not isinstance(value, Array | np.ndarray):
        raise TypeError(f"'{parameter.name}' is {parameter.spelling}, which takes an array, since it may be written")
    return value


def _overlap(one: Any, other: Any) -> bool:
    if isinstance(one, Array) and isinstance(other, Array):
        start, end = max(one._offset, other._offset), min(one._offset + one.nbytes, other._offset + other.nbytes)
        return one._allocation is other._allocation and start < end
    return isinstance(one, np.ndarray) and isinstance(other, np.ndarray) and np.shares_memory(one, other)


def _separate(parameters: Sequence[Parameter], given: dict[str, Any], mapped: Container[str]) -> None:
    """As in NumPy, each call reads its inputs as they were before any call."""
    for output in parameters:
        if output.kind != "buffer" or output.points_to_constant:
            continue
        for other in parameters:
            if other is output or not _overlap(given[output.name], given[other.name]):
                continue
            if other.kind == "value" or (other.points_to_constant and (other.name in mapped or output.name in mapped)):
                given[other.name] = given[other.name].copy()
            elif other.name in mapped and given[other.name] is not given[output.name]:
                raise ValueError(f"'{output.name}' and '{other.name}' may both be written, and overlap")


class Vectorized:
    """A function of a module, which takes arrays in place of its values and references. `vectorize` makes one."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        names = [parameter.name for parameter in kernel._parameters]
        as_declared = kernel._variant(*(f"--same={name}" for name in names))._parameters
        self._result = next((one for one in as_declared if "mapped_result" in one.described), None)
        self._parameters = [one for one in as_declared if one is not self._result]
        self.name = self.__name__ = kernel.name
        self.device = kernel.device
        declared = [one for one in kernel.__signature__.parameters.values() if one.kind is not one.KEYWORD_ONLY]
        self.__signature__ = inspect.Signature(
            [
                one.replace(annotation=own.spelling)
                for one, own in zip(declared, as_declared, strict=True)
                if own is not self._result
            ]
        )

    def __repr__(self) -> str:
        return f"<unpoint.Vectorized {self.name}{self.__signature__}>"

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        """Broadcasts the arrays as NumPy does, and calls the function on each element. A pointer gets its whole array.

        The result stays on the device if any argument is there, or a tape is recording. Otherwise it is a NumPy array.
        """
        ordered = self.__signature__.bind(*arguments, **named).args
        given = {parameter.name: value for parameter, value in zip(self._parameters, ordered, strict=True)}
        shapes, options = {}, []
        for parameter in self._parameters:
            value = given[parameter.name]
            array = _as_array(parameter, value) if parameter.kind == "value" else None
            if parameter.is_reference and parameter.type["size"]:
                array = _referred(parameter, value)
            if array is None:
                options.append(f"--same={parameter.name}")
            else:
                given[parameter.name], shapes[parameter.name] = array, _outer_shape(parameter, array)
        shape = np.broadcast_shapes(*shapes.values())
        count = math.prod(shape)
        broadcast = [name for name, own in shapes.items() if count and math.prod(own) != count]
        for parameter in self._parameters:
            if parameter.name in broadcast and parameter.is_reference and not parameter.points_to_constant:
                raise ValueError(f"'{parameter.name}' is {parameter.spelling}, so it cannot be broadcast to {shape}")
        _separate(self._parameters, given, shapes)
        kernel = self._kernel._variant(*options, *(f"--broadcast={name}" for name in broadcast))

        result = None
        if self._result:
            result = given[self._result.name] = zeros(shape, self._result.dtype, device=self.device)
        runs = (_runs_of_axes(shapes[name], shape) for name in broadcast)
        values = [given[one.name] if one.name in given else next(runs) for one in kernel._parameters]
        kernel._run(grid_of(count, None, None, ()), values)
        if current_tape.get() or any(isinstance(value, Array) for value in ordered):
            return result
        return self.device.synchronize() if result is None else result.numpy()


def vectorize(module: Module, name: str) -> Vectorized:
    """Makes a function that is no kernel take arrays. It may be static, inline, or an instance such as `"mix<float>"`.

    This reads the module's sources again.
    """
    return Vectorized(module._entry(name, "--map"))
