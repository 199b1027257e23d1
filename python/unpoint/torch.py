"""Kernels as differentiable functions of PyTorch's tensors."""

import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.lib.recfunctions import flatten_descr, structured_to_unstructured

from .array import Array, asarray
from .device import Device
from .tape import Tape

__all__ = ["function"]


def _tensor_of(array: Array, place: torch.device) -> torch.Tensor:
    """A record of one kind of number becomes a last axis."""
    data = array.numpy()
    if data.dtype.names:
        numbers = np.ascontiguousarray(structured_to_unstructured(data))
        if numbers.nbytes != data.nbytes or len({dtype.base for _, dtype in flatten_descr(data.dtype)}) > 1:
            raise TypeError(f"a tensor cannot hold {data.dtype}, which has padding or several kinds of number")
        data = numbers
    return torch.from_numpy(data).to(place)


@dataclass
class _Recording:
    tape: Tape
    inputs: list[Array]
    outputs: list[Array]


def _record(
    run: Callable[[Sequence[Array]], Any], device: Device | None, tensors: Sequence[torch.Tensor]
) -> _Recording:
    inputs = [asarray(tensor.numpy(force=True), device=device) for tensor in tensors]
    with Tape() as tape:
        returned = run(inputs)
    if returned is None:
        returned = [array for array in inputs if tape._has_written(array)]
    outputs = list(returned) if isinstance(returned, list | tuple) else [returned]
    if not outputs or not all(isinstance(output, Array) for output in outputs):
        raise TypeError("the function must return device arrays, or else write some of the tensors that it is given")
    return _Recording(tape, inputs, outputs)


class _Launches(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    @staticmethod
    def forward(
        context: Any, run: Callable[[Sequence[Array]], Any], device: Device | None, *tensors: torch.Tensor
    ) -> Any:
        recording = _record(run, device, tensors)
        # Only a saved tensor keeps it, so that the backward pass frees it.
        holder = torch.empty(0)
        holder.recording = recording  # type: ignore[attr-defined, unused-ignore]
        context.save_for_backward(holder)
        context.recording, context.places = weakref.ref(recording), [tensor.device for tensor in tensors]
        context.set_materialize_grads(False)
        place = tensors[0].device if tensors else torch.device("cpu")
        return tuple(_tensor_of(output, place) for output in recording.outputs)

    @staticmethod
    def backward(context: Any, *seeds: torch.Tensor | None) -> Any:
        if torch.is_grad_enabled():
            raise RuntimeError("a kernel's gradient has no derivative, so create_graph=True cannot pass through it")
        _ = context.saved_tensors  # raises PyTorch's own error if they have been freed
        recording: _Recording = context.recording()
        weights = {index: seed.numpy(force=True) for index, seed in enumerate(seeds) if seed is not None}
        outputs = [recording.outputs[index].view(data.dtype).reshape(data.shape) for index, data in weights.items()]
        wanted = [index for index, is_wanted in enumerate(context.needs_input_grad[2:]) if is_wanted]
        found = recording.tape._backward(outputs, list(weights.values()), [recording.inputs[index] for index in wanted])
        gradients = {
            index: _tensor_of(array, context.places[index]) for index, array in zip(wanted, found, strict=True)
        }
        return None, None, *(gradients.get(index) for index in range(len(context.places)))


def function(launches: Callable[..., Any], *, device: Device | None = None) -> Callable[..., Any]:
    """Makes a differentiable function of a kernel, a vectorized function, or a Python function that calls those.

    The new function takes the same arguments, with tensors for arrays and values, and changes none of them. It returns
    what `launches` returns, or else new tensors for those that were written, in the order in which they were given.

        saxpy = unpoint.torch.function(kernels.saxpy)
        saxpy(y, x, a, threads=len(y)).sum().backward()
    """
    place = device or getattr(launches, "device", None)

    def call(*arguments: Any, **named: Any) -> Any:
        given = [*arguments, *named.values()]
        # One tensor given twice is one array.
        tensors = {id(value): value for value in given if isinstance(value, torch.Tensor)}
        slots = [list(tensors).index(id(value)) if id(value) in tensors else None for value in given]
        constants = [value if slot is None else None for value, slot in zip(given, slots, strict=True)]
        names, count, wants_gradients = list(named), len(arguments), torch.is_grad_enabled()

        def run(arrays: Sequence[Array]) -> Any:
            values = [value if slot is None else arrays[slot] for value, slot in zip(constants, slots, strict=True)]
            # PyTorch then refuses NumPy any other tensor that needs a gradient, which would get none from here.
            with torch.set_grad_enabled(wants_gradients):
                return launches(*values[:count], **dict(zip(names, values[count:], strict=True)))

        # The program's own hooks might save a copy, which would not keep the recording.
        with torch.autograd.graph.saved_tensors_hooks(lambda holder: [holder], lambda saved: saved[0]):
            results = _Launches.apply(run, place, *tensors.values())
        return results[0] if len(results) == 1 else results

    call.__name__, call.__doc__ = getattr(launches, "__name__", "function"), launches.__doc__
    return call
