"""Reverse-mode derivatives through several launches."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self, overload

import numpy as np

from . import _native
from .array import Allocation, Array, allocate, zeros
from .datatypes import (
    NDArray,
    add_floats,
    bytes_of,
    from_bytes,
    holds_floats,
    is_any_float_nonzero,
    suits,
    without_overlaps,
)
from .device import Device
from .errors import UsageError
from .kernel import Kernel, Launch
from .parameters import Parameter
from .recording import current_tape
from .staging import overlapping

# A shadow must lie at its buffer's offset, give or take what every device can bind.
_BINDING_ALIGNMENT = 256


@dataclass
class _Snapshot:
    """Some bytes of an allocation as they were before a launch, and the positions of the arguments that lie in them."""

    start: int
    copy: Allocation
    positions: list[int]


@dataclass
class _LaunchStep:
    kernel: Kernel
    launch: Launch
    buffers: dict[int, Array]
    written: set[int]
    snapshots: list[_Snapshot]

    def arrays(self) -> list[Array]:
        levels = [level for texture in self.launch.textures.values() for level in texture.levels]
        return [one for one in (*self.launch.given, *levels) if isinstance(one, Array)]

    def written_arrays(self) -> list[Array]:
        return [self.buffers[key] for key in self.written]

    def inputs(self) -> dict[int, list[Array]]:
        """The device arrays that can have a gradient, by position. Any buffer may hold the bits of floats."""
        found = {
            key: [one for one in texture.levels if isinstance(one, Array)]
            for key, texture in self.launch.textures.items()
        }
        found |= {key: [one] for key, one in enumerate(self.launch.given) if isinstance(one, Array)}
        return {
            key: arrays
            for key, arrays in found.items()
            if key in self.buffers or any(holds_floats(one.dtype) for one in arrays)
        }

    def outputs(self) -> list[int]:
        """The positions of the buffers that it writes floats to."""
        return [
            key
            for key in sorted(self.written)
            if holds_floats(self.buffers[key].dtype) or holds_floats(self.kernel._parameters[key].dtype)
        ]


@dataclass
class _Assignment:
    target: Array
    source: Array | None

    def written_arrays(self) -> list[Array]:
        return [self.target]


class _Adjoints:
    """For each allocation that the backward pass has reached, another with the gradient of each float in it."""

    def __init__(self, queue: _native.Queue) -> None:
        self.queue = queue
        self.of: dict[Allocation, Allocation] = {}

    def __getitem__(self, array: Array) -> Array:
        if array._allocation not in self.of:
            self.of[array._allocation] = allocate(array.device, array._allocation.size)
        return Array(self.of[array._allocation], array._offset, array.shape, array.dtype)

    def read(self, array: Array) -> NDArray:
        data = np.empty(array.nbytes, np.uint8)
        self.queue.read(array._buffer, data)
        return from_bytes(data, array.shape, array.dtype)

    def add(self, array: Array, gradient: NDArray) -> None:
        is_first = array._allocation not in self.of
        adjoint = self[array]
        total = np.zeros(array.shape, array.dtype) if is_first else self.read(adjoint)
        add_floats(total, gradient)
        self.queue.write(adjoint._buffer, bytes_of(total))

    def seed(self, array: Array, weights: Any) -> None:
        is_alike = isinstance(weights, Array) and (weights.shape, weights.dtype) == (array.shape, array.dtype)
        if is_alike and weights.device is array.device and array._allocation not in self.of and not array.dtype.fields:
            self.queue.copy(self[array]._buffer, weights._buffer)
        else:
            # So that no member of a union overwrites another.
            seeds = np.zeros(array.shape, without_overlaps(array.dtype))
            seeds[...] = 1 if weights is None else weights
            self.add(array, seeds)

    def refuse_if_reached(self, array: Array) -> None:
        """For an array that was written as something other than floats."""
        if array._allocation in self.of and is_any_float_nonzero(self.read(self[array])):
            raise UsageError(
                f"floats that the gradient needs were written as {array.dtype}, which a tape cannot follow"
            )

    def take(self, array: Array) -> NDArray:
        """Leaves zeros, as for elements that were overwritten."""
        gradient = self.read(self[array])
        self.queue.write(self[array]._buffer, np.zeros(array.nbytes, np.uint8))
        return gradient


def _bytes_in(allocation: Allocation) -> bytes:
    return allocation.as_bytes().numpy().tobytes()


def _check_value(parameter: Parameter, given: Any) -> None:
    """The gradient of a value comes back with the parameter's layout."""
    if not isinstance(given, Array) or parameter.type["kind"] == "float" or not holds_floats(given.dtype):
        return
    if given.nbytes != parameter.type["size"] or not suits(parameter.type, given.dtype):
        raise TypeError(f"on a tape, a device array for '{parameter.name}' must be one {parameter.dtype}")


def _reverse(step: _LaunchStep, varied: set[int], adjoints: _Adjoints) -> None:
    """Each output is an input too, so that its adjoint is zeroed only where the kernel overwrote it."""
    kernel, launch = step.kernel, step.launch
    outputs = step.outputs()
    for key in step.written.difference(outputs):
        adjoints.refuse_if_reached(step.buffers[key])
    if not varied or all(step.buffers[key]._allocation not in adjoints.of for key in outputs):
        return
    inputs = sorted(varied.union(outputs))
    derivative = kernel._variant(
        "--differentiate=reverse",
        f"--of={','.join(map(str, outputs))}",
        f"--wrt={','.join(map(str, inputs))}",
        "--replay",
    )
    natives = list(launch.natives)
    for snapshot in step.snapshots:
        before = snapshot.copy
        if step.written.intersection(snapshot.positions):
            before = allocate(kernel.device, before.size)
            adjoints.queue.copy(before.buffer, snapshot.copy.buffer)
        for key in snapshot.positions:
            natives[key] = before.buffer.view(step.buffers[key]._offset - snapshot.start, step.buffers[key].nbytes)
    shadows = {}
    for key in inputs:
        if key in step.buffers:
            shadows[key] = adjoints[step.buffers[key]]
        elif key in launch.textures:
            shadows[key] = zeros(launch.textures[key].stored_numbers, np.float32, device=kernel.device)
        else:
            parameter, given = kernel._parameters[key], launch.given[key]
            dtype = parameter.dtype if parameter.type["kind"] == "float" else given.dtype
            shadows[key] = zeros(given.shape, dtype, device=kernel.device)
    natives += [shadow._buffer for shadow in shadows.values()]
    adjoints.queue.launch(derivative._program, derivative.name, launch.grid, natives)

    for key in shadows.keys() - step.buffers.keys():
        gradient, texture = adjoints.read(shadows[key]), launch.textures.get(key)
        pairs = (
            zip(texture.levels, texture.split(gradient), strict=True) if texture else [(launch.given[key], gradient)]
        )
        for array, part in pairs:
            if isinstance(array, Array):
                adjoints.add(array, part)


class Tape:
    """Records the launches of this thread within a `with` block, to run them backwards.

        with unpoint.Tape() as tape:
            kernels.step(state, rates, threads=n)
            kernels.measure(loss, state, threads=n)
        d_state, d_rates = tape.gradient(loss, [state, rates])

    It keeps a copy of what each launch is given, so arrays may be overwritten on the way.
    """

    def __init__(self) -> None:
        self._steps: list[_LaunchStep | _Assignment] = []
        self._device: Device | None = None
        # Copies that are still right, by their allocations and then their bounds.
        self._copies: dict[Allocation, dict[tuple[int, int], Allocation]] = {}
        self._unrecorded_calls = 0
        # Of each allocation that it has used: the bytes after that, if the host has a view of them.
        self._seen: dict[Allocation, bytes | None] = {}
        self._has_recorded = False

    def __enter__(self) -> Self:
        if current_tape.get():
            raise UsageError("another tape is recording")
        if self._has_recorded:
            raise UsageError("a tape records once")
        self._has_recorded = True
        self._outer = current_tape.set(self)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        current_tape.reset(self._outer)
        self._copies.clear()
        for allocation in () if kind else self._seen:
            self._check_view(allocation)

    def _check_view(self, allocation: Allocation) -> None:
        before = self._seen.get(allocation)
        if before is not None and before != _bytes_in(allocation):
            raise UsageError(
                "an array was written through a view on the host, which a tape cannot see; use a[...] = data"
            )

    def _before_use(self, arrays: Iterable[Array]) -> None:
        for allocation in {array._allocation for array in arrays}:
            self._check_view(allocation)

    def _note_use(self, arrays: Iterable[Array]) -> None:
        for allocation in {array._allocation for array in arrays}:
            self._seen[allocation] = None if allocation.live_mapping() is None else _bytes_in(allocation)

    def _use(self, device: Device) -> None:
        self._device = self._device or device
        if device is not self._device:
            raise UsageError("a tape records the work of one device")

    def _copy_of(self, allocation: Allocation, start: int, end: int) -> Allocation:
        if self._unrecorded_calls != allocation.device._unrecorded_calls:
            self._unrecorded_calls = allocation.device._unrecorded_calls
            self._copies.clear()
        known = {} if allocation.was_mapped else self._copies.setdefault(allocation, {})
        if (start, end) not in known:
            copy = allocate(allocation.device, end - start)
            allocation.device._queue.copy(copy.buffer, allocation.buffer.view(start, end - start))
            known[start, end] = copy
        return known[start, end]

    def _step_for(
        self, kernel: Kernel, launch: Launch, staged: dict[int, Array], written: Sequence[int]
    ) -> _LaunchStep:
        """Before the launch. `staged` are the copies of the host's arrays, which nothing else will change."""
        self._use(kernel.device)
        parameters = kernel._parameters
        for key, parameter in enumerate(parameters):
            given = launch.given[key]
            if written[key] and (key in staged or key in launch.textures):
                raise UsageError(
                    f"on a tape, '{parameter.name}' must be a buffer in a device array, since the kernel writes it"
                )
            if parameter.kind == "value":
                _check_value(parameter, given)
        buffers = {
            key: one
            for key, one in enumerate(launch.given)
            if isinstance(one, Array) and parameters[key].kind == "buffer"
        }
        step = _LaunchStep(kernel, launch, buffers, {key for key in buffers if written[key]}, [])
        self._before_use(step.arrays())
        for allocation in dict.fromkeys(array._allocation for array in buffers.values()):
            spans = [
                (one._offset, one._offset + one.nbytes, key)
                for key, one in buffers.items()
                if one._allocation is allocation
            ]
            for start, end, positions in overlapping(spans):
                start -= start % _BINDING_ALIGNMENT
                step.snapshots.append(_Snapshot(start, self._copy_of(allocation, start, end), positions))
        return step

    def _record_launch(self, step: _LaunchStep) -> None:
        self._steps.append(step)
        self._note_use(step.arrays())
        for key in step.written:
            self._copies.pop(step.buffers[key]._allocation, None)

    def _record_assignment(self, target: Array, source: Array | None) -> None:
        self._use(target.device)
        self._steps.append(_Assignment(target, source))
        self._note_use([target] if source is None else [target, source])
        self._copies.pop(target._allocation, None)

    def _has_written(self, array: Array) -> bool:
        return any(one._allocation is array._allocation for step in self._steps for one in step.written_arrays())

    @overload
    def gradient(self, of: Array | Sequence[Array], wrt: Array, seeds: Any = None) -> Array: ...
    @overload
    def gradient(self, of: Array | Sequence[Array], wrt: Sequence[Array], seeds: Any = None) -> list[Array]: ...

    def gradient(
        self, of: Array | Sequence[Array], wrt: Array | Sequence[Array], seeds: Any = None
    ) -> Array | list[Array]:
        """The gradient of the sum of `of`, as the tape left it, by each of `wrt`, as the tape first met it.

        `seeds` weigh the elements of `of`, and are a list if that is. It can be called any number of times.
        """
        if current_tape.get():
            raise UsageError("take a gradient after the tape's `with` block")
        outputs, weights = (
            ([of], [seeds]) if isinstance(of, Array) else (list(of), [None] * len(of) if seeds is None else seeds)
        )
        inputs = [wrt] if isinstance(wrt, Array) else list(wrt)
        for array in (*outputs, *inputs):
            if not isinstance(array, Array) or not holds_floats(array.dtype):
                raise TypeError(f"a gradient is of and by device arrays that hold floats, not {array!r}")
            self._use(array.device)
        if len(weights) != len(outputs):
            raise ValueError(f"there are {len(outputs)} outputs, and seeds for {len(weights)}")
        known = self._seen.keys() | {array._allocation for array in inputs}
        if any(array._allocation not in known for array in outputs):
            raise UsageError("the tape has not recorded the array that the gradient is of")
        gradients = self._backward(outputs, weights, inputs)
        return gradients[0] if isinstance(wrt, Array) else gradients

    def _backward(self, outputs: Sequence[Array], weights: Sequence[Any], inputs: Sequence[Array]) -> list[Array]:
        if not inputs:
            return []
        device = inputs[0].device
        prints = any(isinstance(step, _LaunchStep) and step.kernel._prints for step in self._steps)
        if prints:
            device.synchronize()
        adjoints = _Adjoints(device._silent_queue if prints else device._queue)
        try:
            for array, weight in zip(outputs, weights, strict=True):
                adjoints.seed(array, weight)
            for step, varied in reversed(self._varied_by({array._allocation for array in inputs})):
                if isinstance(step, _LaunchStep):
                    _reverse(step, varied, adjoints)
                elif step.source is not None and not holds_floats(step.target.dtype):
                    adjoints.refuse_if_reached(step.target)
                elif step.target._allocation in adjoints.of:
                    gradient = adjoints.take(step.target)
                    if step.source is not None:
                        adjoints.add(step.source, gradient)
        finally:
            if prints:
                adjoints.queue.synchronize()
        return [adjoints[array] for array in inputs]

    def _varied_by(self, varied: set[Allocation]) -> list[tuple[_LaunchStep | _Assignment, set[int]]]:
        """Each step, and the positions of its arguments that may depend on those allocations."""
        steps = []
        for step in self._steps:
            positions = set()
            if isinstance(step, _LaunchStep):
                inputs = step.inputs()
                positions = {key for key, arrays in inputs.items() if any(one._allocation in varied for one in arrays)}
                varied.update(step.buffers[key]._allocation for key in step.written if positions)
            elif step.source is not None and step.source._allocation in varied:
                positions = {0}
                varied.add(step.target._allocation)
            steps.append((step, positions))
        return steps
