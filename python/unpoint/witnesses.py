"""Which words of device arrays PyTorch's functions have computed from tensors that need a gradient.

PyTorch cannot follow those from one call to the next, so a gradient that reaches one must be refused.
"""

import sys
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

import numpy as np

from .datatypes import NDArray

if TYPE_CHECKING:
    from . import _native
    from .array import Allocation, Array


class Witness:
    """Marks such words of one allocation, and keeps a copy. One that differs from its copy has been overwritten."""

    def __init__(self, allocation: "Allocation") -> None:
        self.copy = allocation.device._native.buffer(allocation.size)
        self.marks = np.zeros(-(-allocation.size // 4), bool)


def wants_gradients() -> bool:
    """Only PyTorch's functions make the first witness, so it has been imported."""
    return bool(sys.modules["torch"].is_grad_enabled())


def _words_of(array: "Array") -> slice:
    return slice(array._offset // 4, -(-(array._offset + array.nbytes) // 4))


def words_in(buffer: "_native.Buffer", allocation: "Allocation") -> NDArray:
    """The buffer has the allocation's size."""
    words = np.zeros(-(-allocation.size // 4), np.uint32)
    allocation.device._queue.read(buffer, words.view(np.uint8)[: allocation.size])
    return words


def witnessed_words(allocation: "Allocation") -> NDArray | None:
    """True for each word that still needs a gradient. None if there are none."""
    own = allocation.witness
    if not own or not wants_gradients():
        return None
    own.marks &= words_in(own.copy, allocation) == words_in(allocation.buffer, allocation)
    if not own.marks.any():
        allocation.witness = None
    return own.marks.copy() if allocation.witness else None


def is_witnessed(array: "Array") -> bool:
    words = witnessed_words(array._allocation)
    return words is not None and bool(words[_words_of(array)].any())


def witness(arrays: Iterable["Array"]) -> None:
    """Whatever their types, since integers may be the bits of floats."""
    for array in arrays:
        own = array._allocation.witness = array._allocation.witness or Witness(array._allocation)
        array.device._queue.copy(own.copy.view(array._offset, array.nbytes), array._buffer)
        own.marks[_words_of(array)] = True


def follow_assignment(target: "Array", needs_gradient: bool) -> None:
    if needs_gradient:
        witness([target])
    elif target._allocation.witness:
        target._allocation.witness.marks[_words_of(target)] = False


def follow_launch(written: Iterable["Array"], witnessed: Collection["Array"]) -> None:
    """For a launch that PyTorch does not differentiate. `witnessed` are the arguments that were so before it."""
    for array in written:
        witness([array] if witnessed else [])
        own = array._allocation.witness
        if own and all(other is array for other in witnessed):
            # It has been cleared, or else changed from itself.
            words = _words_of(array)
            own.marks[words] &= words_in(array._allocation.buffer, array._allocation)[words] != 0
