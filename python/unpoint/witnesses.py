"""Which floats in device arrays PyTorch's functions have computed from tensors that need a gradient.

PyTorch cannot follow those from one call to the next, so a gradient that reaches one must be refused. An allocation's
*witness* is a copy of them, with zeros elsewhere. One that no longer equals its copy has been overwritten.
"""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from .datatypes import NDArray, holds_floats

if TYPE_CHECKING:
    from . import _native
    from .array import Allocation, Array


def _wants_gradients() -> bool:
    """Only PyTorch's functions make the first witness, so it has been imported."""
    return bool(sys.modules["torch"].is_grad_enabled())


def _witness_of(array: "Array") -> "_native.Buffer":
    allocation = array._allocation
    allocation.witness = allocation.witness or allocation.device._native.buffer(allocation.size)
    return allocation.witness.view(array._offset, array.nbytes)


def words_in(buffer: "_native.Buffer", allocation: "Allocation") -> NDArray:
    """The buffer has the allocation's size."""
    words = np.zeros(-(-allocation.size // 4), np.uint32)
    allocation.device._queue.read(buffer, words.view(np.uint8)[: allocation.size])
    return words


def witnessed_words(allocation: "Allocation") -> NDArray | None:
    """True for each word that still needs a gradient. None if there are none."""
    if not allocation.witness or not _wants_gradients():
        return None
    copy = words_in(allocation.witness, allocation)
    same: NDArray = (copy != 0) & (copy == words_in(allocation.buffer, allocation))
    if same.any():
        return same
    allocation.witness = None
    return None


def witness(arrays: Iterable["Array"]) -> None:
    for array in arrays:
        if holds_floats(array.dtype):
            array.device._queue.copy(_witness_of(array), array._buffer)


def follow_assignment(target: "Array", source: "Array | None") -> None:
    if source is not None and source._allocation.witness and _wants_gradients():
        target.device._queue.copy(_witness_of(target), _witness_of(source))
    elif target._allocation.witness:
        target.device._queue.write(_witness_of(target), np.zeros(target.nbytes, np.uint8))


def is_witnessed(array: "Array") -> bool:
    words = witnessed_words(array._allocation)
    return words is not None and bool(words[array._offset // 4 : -(-(array._offset + array.nbytes) // 4)].any())
