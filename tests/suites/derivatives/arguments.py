"""A kernel's arguments as lists of numbers, which are laid out in its own precision or in doubles."""

import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

Numbers = list[Any]  # floats, integers and pointers
Values = list[Numbers]  # of each argument; empty for one that is no buffer
FLOATS = "efd"


@dataclass(frozen=True)
class Pointer:
    """To an element of the buffer at this position."""

    argument: int
    element: int = 0


@dataclass(frozen=True)
class Buffer:
    count: int
    element: str = "f"  # one letter of `struct` for each number, with P for a pointer
    is_output: bool = False  # named by --of
    is_input: bool = False  # named by --wrt
    is_overwritten: bool = False  # the kernel stores all of it before it reads any
    span: tuple[float, float] = (-1, 1)  # of its floats
    limit: int = 8  # its integers are below this
    content: Callable[[Random], Numbers] | None = None  # if it is not simply random

    @cached_property
    def floats(self) -> list[int]:
        """Their places among its numbers."""
        return [place for place, code in enumerate(self.element * self.count) if code in FLOATS]

    def layout(self, in_doubles: bool = False) -> struct.Struct:
        element = "".join("d" if in_doubles and code in FLOATS else code for code in self.element)
        widest = max(element, key=struct.calcsize)
        return struct.Struct(f"{element}0{widest}" * self.count)

    def draw(self, random: Random) -> Numbers:
        """Its floats are exact in its own precision."""
        codes = self.element * self.count
        numbers = self.content(random) if self.content else [self.draw_one(code, random) for code in codes]
        for place in self.floats:
            (numbers[place],) = struct.unpack(codes[place], struct.pack(codes[place], numbers[place]))
        return numbers

    def draw_one(self, code: str, random: Random) -> float:
        return random.uniform(*self.span) if code in FLOATS else random.randrange(self.limit)


@dataclass(frozen=True)
class Alias:
    """The same buffer as the one at this position."""

    argument: int
    is_output: bool = False
    is_input: bool = False


Argument = Buffer | Alias | int | bytes | None  # a 32-bit value, any value, or a null buffer


def owner_of(position: int, arguments: Sequence[Argument]) -> int:
    argument = arguments[position]
    return argument.argument if isinstance(argument, Alias) else position


def buffer_at(position: int, arguments: Sequence[Argument]) -> Buffer:
    buffer = arguments[owner_of(position, arguments)]
    assert isinstance(buffer, Buffer)
    return buffer


def with_addresses(
    numbers: Numbers, arguments: Sequence[Argument], bases: Sequence[int], in_doubles: bool = False
) -> Numbers:
    """`bases` has each argument's address."""

    def address(pointer: Pointer) -> int:
        buffer = buffer_at(pointer.argument, arguments)
        return bases[pointer.argument] + pointer.element * buffer.layout(in_doubles).size // buffer.count

    return [address(number) if isinstance(number, Pointer) else number for number in numbers]


def of(count: int, element: str = "f", **details: Any) -> Buffer:
    return Buffer(count, element, is_output=True, is_overwritten=True, **details)


def updated(count: int, element: str = "f", **details: Any) -> Buffer:
    """An output that the kernel adds to, or writes only in part."""
    return Buffer(count, element, is_output=True, **details)


def wrt(count: int, element: str = "f", **details: Any) -> Buffer:
    return Buffer(count, element, is_input=True, **details)


def in_place(count: int, element: str = "f", **details: Any) -> Buffer:
    return Buffer(count, element, is_output=True, is_input=True, **details)
