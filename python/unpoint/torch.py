"""Kernels as differentiable functions of PyTorch's tensors."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.lib.recfunctions import structured_to_unstructured

from .array import Array, asarray
from .device import Device
from .tape import Tape

__all__ = ["function"]


def _tensor_of(array: Array, place: torch.device) -> torch.Tensor:
    """A record of one kind of number becomes a last axis."""
    data = array.numpy()
    if data.dtype.names:
        numbers = np.ascontiguousarray(structured_to_unstructured(data, casting="no"))
        if numbers.nbytes != data.nbytes:
            raise TypeError(f"a tensor cannot hold {data.dtype}, which has padding")
        data = numbers
    return torch.from_numpy(data).to(place)


def _numbers_in(array: Array, tensor: torch.Tensor) -> Array:
    return (
        array.view(tensor.detach().new_empty(0, device="cpu").numpy().dtype).reshape(tensor.shape)
        if array.dtype.names
        else array
    )


class _Launches(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    @staticmethod
    def forward(
        context: Any, run: Callable[[Sequence[Array]], Any], device: Device | None, *tensors: torch.Tensor
    ) -> Any:
        arrays = [asarray(tensor.numpy(force=True), device=device) for tensor in tensors]
        with Tape() as tape:
            returned = run(arrays)
        if returned is None:
            returned = [array for array in arrays if tape._has_written(array)]
        outputs = [returned] if isinstance(returned, Array) else list(returned)
        if not outputs:
            raise TypeError("the function returns no device array, and writes none of the tensors that it is given")
        context.places = [tensor.device for tensor in tensors]
        results = tuple(_tensor_of(output, (*context.places, torch.device("cpu"))[0]) for output in outputs)
        context.tape, context.arrays = tape, arrays
        context.outputs = [_numbers_in(*pair) for pair in zip(outputs, results, strict=True)]
        context.set_materialize_grads(False)
        return results

    @staticmethod
    @torch.autograd.function.once_differentiable  # type: ignore[misc, unused-ignore]
    def backward(context: Any, *seeds: torch.Tensor | None) -> Any:
        given = [(output, seed) for output, seed in zip(context.outputs, seeds, strict=True) if seed is not None]
        wanted = [index for index, is_wanted in enumerate(context.needs_input_grad[2:]) if is_wanted]
        found = context.tape.gradient(
            [output for output, _ in given],
            [context.arrays[index] for index in wanted],
            [seed.numpy(force=True) for _, seed in given],
        )
        gradients = {
            index: _tensor_of(array, context.places[index]) for index, array in zip(wanted, found, strict=True)
        }
        return None, None, *(gradients.get(index) for index in range(len(context.arrays)))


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
        positions = [index for index, value in enumerate(given) if isinstance(value, torch.Tensor)]

        def run(arrays: Sequence[Array]) -> Any:
            replaced = dict(zip(positions, arrays, strict=True))
            values = [replaced.get(index, value) for index, value in enumerate(given)]
            return launches(*values[: len(arguments)], **dict(zip(named, values[len(arguments) :], strict=True)))

        results = _Launches.apply(run, place, *(given[index] for index in positions))
        return results[0] if len(results) == 1 else results

    call.__name__, call.__doc__ = getattr(launches, "__name__", "function"), launches.__doc__
    return call
