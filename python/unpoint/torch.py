"""Kernels as differentiable functions of PyTorch's tensors."""

import weakref
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.lib.recfunctions import flatten_descr, structured_to_unstructured

from .array import Allocation, Array, asarray
from .datatypes import NDArray, is_any_float_nonzero
from .device import Device
from .errors import UsageError
from .tape import Tape
from .witnesses import witness, witnessed_words, words_in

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


class _Tape(Tape):
    def __init__(self) -> None:
        super().__init__()
        # The words in which earlier calls had left what needs a gradient, when it first met them.
        self.kept: dict[Allocation, NDArray] = {}

    def _before_use(self, arrays: Iterable[Array]) -> None:
        used = list(arrays)
        super()._before_use(used)
        for allocation in {array._allocation for array in used if array._allocation not in self._seen}:
            if (words := witnessed_words(allocation)) is not None:
                self.kept[allocation] = words


@dataclass
class _Recording:
    tape: _Tape
    inputs: list[Array]
    outputs: list[Array]


def _record(
    run: Callable[[Sequence[Array]], Any], device: Device | None, tensors: Sequence[torch.Tensor]
) -> _Recording:
    inputs = [asarray(tensor.numpy(force=True), device=device) for tensor in tensors]
    with _Tape() as tape:
        returned = run(inputs)
    if returned is None:
        returned = [array for array in inputs if tape._has_written(array)]
    outputs = list(returned) if isinstance(returned, list | tuple) else [returned]
    if not outputs or not all(isinstance(output, Array) for output in outputs):
        raise TypeError("the function must return device arrays, or else write some of the tensors that it is given")
    tape._before_use(array for array in outputs if array._allocation not in tape._seen)
    if torch.is_grad_enabled():
        wanted = [array for array, tensor in zip(inputs, tensors, strict=True) if tensor.requires_grad]
        steps = tape._varied_by({array._allocation for array in wanted} | tape.kept.keys())
        written = (array for step, varied in steps if varied for array in step.written_arrays())
        witness({id(array): array for array in (*wanted, *written)}.values())
    return _Recording(tape, inputs, outputs)


class _Launches(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    @staticmethod
    def forward(context: Any, recording: _Recording, _: torch.Tensor, *tensors: torch.Tensor) -> Any:
        """The first tensor needs a gradient if any kept array does, so that the backward pass comes here."""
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
        inputs = [recording.inputs[index] for index in wanted]
        kept = recording.tape.kept
        found = recording.tape._backward(outputs, list(weights.values()), inputs + [one.as_bytes() for one in kept])
        for gradient, words in zip(found[len(inputs) :], kept.values(), strict=True):
            if is_any_float_nonzero(words_in(gradient._buffer, gradient._allocation)[words]):
                raise UsageError(
                    "the gradient passes through a device array that an earlier call wrote, which PyTorch cannot "
                    "follow; pass it on as a tensor. For a constant, use torch.no_grad() or a[...] = data"
                )
        gradients = {
            index: _tensor_of(array, context.places[index]) for index, array in zip(wanted, found, strict=False)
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

        def run(arrays: Sequence[Array]) -> Any:
            by_id = dict(zip(tensors, arrays, strict=True))
            values = [by_id.get(id(value), value) for value in given]
            return launches(*values[: len(arguments)], **dict(zip(named, values[len(arguments) :], strict=True)))

        # Out here, PyTorch refuses NumPy any other tensor that needs a gradient, which would get none.
        recording = _record(run, place, list(tensors.values()))
        for_kept = torch.empty(0, requires_grad=bool(recording.tape.kept))
        # The program's own hooks might save a copy, which would not keep the recording.
        with torch.autograd.graph.saved_tensors_hooks(lambda holder: [holder], lambda saved: saved[0]):
            results = _Launches.apply(recording, for_kept, *tensors.values())
        return results[0] if len(results) == 1 else results

    call.__name__, call.__doc__ = getattr(launches, "__name__", "function"), launches.__doc__
    return call
