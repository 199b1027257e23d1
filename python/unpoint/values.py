"""Python's numbers, dictionaries and sequences as the bytes of a source's type."""

import math
import numbers
import operator
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from .datatypes import DataType, bytes_of, members_of, suits

_FLOAT_FORMATS = {2: "e", 4: "f", 8: "d"}
_INTEGER_FORMATS = {1: "b", 2: "h", 4: "i", 8: "q"}


def packer_of(described: DataType) -> struct.Struct | None:
    """For a plain number. It refuses whatever does not fit."""
    formats = {"float": _FLOAT_FORMATS, "sint": _INTEGER_FORMATS, "uint": _INTEGER_FORMATS}.get(described["kind"], {})
    letter = None if "bfloat" in described else formats.get(described["size"])
    return struct.Struct("=" + (letter.upper() if described["kind"] == "uint" else letter)) if letter else None


def encode(described: DataType, value: Any, name: str) -> bytes:
    """Raises `TypeError` or `OverflowError`, with the member's name."""
    data = bytearray(described["size"])
    _put(described, value, name, memoryview(data))
    return bytes(data)


def _integer(described: DataType, bits: int, value: Any, name: str) -> int:
    if not isinstance(value, numbers.Integral | np.bool_):
        raise TypeError(f"'{name}' takes an integer, not {type(value).__name__}")
    number = operator.index(int(value))
    lowest = -(1 << bits - 1) if described["kind"] == "sint" else 0
    if not lowest <= number < lowest + (2 if described["kind"] == "bool" else 1 << bits):
        raise OverflowError(f"'{name}' cannot hold {number}")
    return number % (1 << bits)


def _float(size: int, value: Any, name: str) -> bytes:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"'{name}' takes a real number, not {type(value).__name__}")
    if size not in _FLOAT_FORMATS:
        return np.longdouble(float(value)).tobytes()
    try:
        return struct.pack("=" + _FLOAT_FORMATS[size], value)
    except OverflowError:
        raise OverflowError(f"'{name}' cannot hold {value}") from None


def _bfloat(value: Any, name: str) -> bytes:
    """Rounded to the nearest. NumPy has no such type, so its `uint16` stands for the bits, as it does in an array."""
    if isinstance(value, np.uint16):
        return value.tobytes()
    if isinstance(value, numbers.Real) and math.isfinite(value):
        step = 2.0 ** (max(math.frexp(value)[1], -125) - 8)
        value = math.copysign(round(float(value) / step) * step, value)
    return _float(4, value, name)[2:]


def _items(value: Any, counts: tuple[int, ...], name: str) -> list[Any]:
    if isinstance(value, complex | np.complexfloating):
        value = (value.real, value.imag)
    if isinstance(value, str | Mapping | set | frozenset) or not hasattr(value, "__len__"):
        raise TypeError(f"'{name}' takes a sequence of {counts[0]}, not {type(value).__name__}")
    if len(value) not in counts:
        raise TypeError(f"'{name}' takes {counts[0]} items, not {len(value)}")
    return list(value)


def _put_record(described: DataType, value: Any, name: str, place: memoryview) -> None:
    members = members_of(described)
    if isinstance(value, np.void) and value.dtype.names:
        value = {field: value[field] for field in value.dtype.names}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if not isinstance(value, Mapping):
        is_wrapped = len(members) == 1 and not (isinstance(value, tuple | list) and len(value) == 1)
        value = dict(zip(members, [value] if is_wrapped else _items(value, (len(members),), name), strict=True))
    if unknown := [key for key in value if key not in members]:
        raise TypeError(f"'{name}' has no member {unknown[0]!r}; it has {', '.join(members)}")

    def bits_in(member: DataType) -> range:
        first = 8 * member["offset"] + member.get("first_bit", 0)
        return range(first, first + (member["count"] if member["kind"] == "bits" else 8 * member["size"]))

    def overlap(one: range, other: range) -> bool:
        return max(one.start, other.start) < min(one.stop, other.stop)

    given = {key: bits_in(members[key]) for key in value}
    for key, member in members.items():
        rivals = [other for other, bits in given.items() if other != key and overlap(bits, bits_in(member))]
        if key in value and rivals:
            raise TypeError(f"'{name}' takes either {key!r} or {rivals[0]!r}, since they share a union")
        if key in value:
            _put(member, value[key], f"{name}.{key}", place[member["offset"] :][: member["size"]])
        elif not rivals and bits_in(member):
            raise TypeError(f"'{name}' lacks the member {key!r}")


def _put(described: DataType, value: Any, name: str, place: memoryview) -> None:
    kind, size = described["kind"], described["size"]
    if not isinstance(value, np.generic) and hasattr(value, "__array__"):
        value = np.asarray(value)
        value = value.reshape(())[()] if value.size == 1 and kind not in ("array", "opaque") else value
    is_whole = (
        isinstance(value, np.ndarray | np.void)
        and value.nbytes == size
        and kind in ("array", "struct", "union", "opaque")
    )
    if is_whole and suits(described, value.dtype):
        place[:] = bytes_of(np.asarray(value)).tobytes()
    elif isinstance(value, bytes) and len(value) == size and kind in ("array", "struct", "union", "opaque"):
        place[:] = value
    elif kind == "float":
        place[:] = _float(size, value, name)
    elif "bfloat" in described:
        place[:] = _bfloat(value, name)
    elif kind == "bits":
        bits = _integer(described["of"], described["count"], value, name) << described["first_bit"]
        place[:] = (int.from_bytes(place, "little") | bits).to_bytes(size, "little")
    elif kind == "array":
        stride = described["stride"]
        items = _items(value, (described["count"], size // max(stride, 1)), name)
        for index, item in enumerate(items[: described["count"]]):
            _put(described["of"], item, f"{name}[{index}]", place[index * stride :][: described["of"]["size"]])
    elif kind in ("struct", "union"):
        _put_record(described, value, name, place)
    elif kind == "opaque":
        raise TypeError(f"the layout of '{name}' is not known, so it takes {size} bytes")
    elif kind == "pointer":
        if value is not None:
            raise TypeError(
                f"'{name}' is a pointer within a value, which can only be None; pass the array as an argument"
            )
    else:
        place[:] = _integer(described, 8 * size, value, name).to_bytes(size, "little")
