"""The size of a launch."""

import functools
import operator
from collections.abc import Sequence
from typing import SupportsIndex, TypeAlias

Extent: TypeAlias = SupportsIndex | Sequence[int]
Grid: TypeAlias = tuple[int, ...]
"""The number of dimensions, the threads along three axes, and the workgroup's size along them or zeros."""


def _extents(name: str, given: Extent, least: int) -> tuple[int, ...]:
    try:
        many = isinstance(given, Sequence) or bool(getattr(given, "ndim", 0))
        extents = tuple(map(operator.index, given if many else (given,)))  # type: ignore[arg-type]
    except TypeError:
        raise TypeError(f"{name} takes a whole number, or up to three, not {given!r}") from None
    if not 1 <= len(extents) <= 3 or not all(least <= extent < 1 << 32 for extent in extents):
        raise ValueError(f"{name} takes one to three numbers from {least} to 2**32 - 1, not {given!r}")
    return extents


@functools.lru_cache(maxsize=256)
def _row(threads: int) -> Grid:
    return (1, *_extents("threads", threads, 0), 1, 1, 0, 0, 0)


def grid_of(threads: Extent | None, grid: Extent | None, block: Extent | None, own_block: Sequence[int]) -> Grid:
    if type(threads) is int and grid is None and block is None:
        return _row(threads)
    if threads is not None and grid is None:
        counts = _extents("threads", threads, 0)
    elif grid is not None and threads is None:
        counts = _extents("grid", grid, 0)
    else:
        raise TypeError("a launch takes either threads=, or grid= and perhaps block=")
    sizes = () if block is None else _extents("block", block, 1)
    whole_counts, whole_sizes = (*counts, 1, 1)[:3], (*sizes, 1, 1)[:3] if sizes else tuple(own_block)
    if grid is not None:
        whole_counts = _extents("grid times block", tuple(map(operator.mul, whole_counts, whole_sizes)), 0)
    dimensions = max(len(counts), len(sizes), *(axis + 1 for axis, count in enumerate(whole_counts) if count != 1))
    return (dimensions, *whole_counts, *(whole_sizes if sizes else (0, 0, 0)))
