"""The source's types, as the reflection describes them, in NumPy's terms."""

from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

DataType: TypeAlias = dict[str, Any]
DType: TypeAlias = np.dtype[Any]
NDArray: TypeAlias = npt.NDArray[Any]

_LETTERS = {"bool": "b", "sint": "i", "uint": "u", "float": "f", "pointer": "u"}
# In a layout, each byte of a number is its letter and its size. These are the others.
_PADDING, _ANYTHING = 0, 1


def dtype_of(described: DataType) -> DType:
    """With the source's offsets and size. A vector that is padded has more lanes, and bit-fields are left out."""
    kind, size = described["kind"], described["size"]
    if kind in _LETTERS and size in (1, 2, 4, 8):
        return np.dtype(f"{_LETTERS[kind]}{size}")
    if kind == "array" and described["stride"]:
        element = dtype_of(described["of"])
        if element.itemsize == described["stride"]:
            return np.dtype((element.base, (size // element.itemsize, *element.shape)))
    if kind in ("struct", "union"):
        members = members_of(described)
        kept = {name: member for name, member in members.items() if member["kind"] != "bits" and member["size"]}
        if kept:
            formats = [dtype_of(member) for member in kept.values()]
            offsets = [member["offset"] for member in kept.values()]
            return np.dtype({"names": list(kept), "formats": formats, "offsets": offsets, "itemsize": size})
    return np.dtype(f"V{size}")


def members_of(record: DataType) -> dict[str, DataType]:
    """By name. Those of an anonymous member count as the record's own, and one that is hidden gets a `_`."""
    members: dict[str, DataType] = {}
    for field in reversed(record["fields"]):
        inner = members_of(field) if not field["name"] and "fields" in field else {field["name"]: field | {"offset": 0}}
        for name, member in reversed(inner.items()):
            while name in members or not name:
                name += "_"
            members[name] = member | {"offset": field["offset"] + member["offset"]}
    return dict(reversed(members.items()))


def holds_floats(dtype: DType) -> bool:
    return dtype.base.kind in "fc" or any(holds_floats(dtype.base[name]) for name in dtype.base.names or ())


def may_hold_pointers(described: DataType) -> bool:
    parts = [described["of"]] if "of" in described else described.get("fields", [])
    kind = described["kind"]
    return (
        kind in ("pointer", "opaque") or (kind, described["size"]) == ("uint", 8) or any(map(may_hold_pointers, parts))
    )


def _code(letter: str, size: int) -> int:
    return ord(letter) << 8 | size


def _layout_of_type(described: DataType) -> NDArray:
    kind, size = described["kind"], described["size"]
    layout = np.full(size, _PADDING if kind in ("array", "struct") else _ANYTHING, np.uint16)
    if kind in _LETTERS:
        layout[:] = _code(_LETTERS[kind], size)
    elif kind == "array" and described["stride"]:
        count, stride, element = described["count"], described["stride"], _layout_of_type(described["of"])
        layout[: count * stride].reshape(count, stride)[:, : element.size] = element
    elif kind == "struct":
        for field in described["fields"]:
            part = _layout_of_type(field)
            place = layout[field["offset"] :][: part.size]
            np.copyto(place, part[: place.size], where=part[: place.size] != _PADDING)
    return layout


def _layout_of_dtype(dtype: DType) -> NDArray:
    base = dtype.base
    layout = np.zeros(base.itemsize, np.uint16)
    if base.fields:
        for field, offset, *_ in base.fields.values():
            layout[offset : offset + field.itemsize] = _layout_of_dtype(field)
    elif base.kind == "c":
        layout[:] = _code("f", base.itemsize // 2)
    else:
        layout[:] = _code("i", 1) if base.kind == "S" else _code(base.kind, base.itemsize if base.kind != "V" else 0)
    return np.tile(layout, dtype.itemsize // max(base.itemsize, 1))


def _is_plain_data(dtype: DType) -> bool:
    base = dtype.base
    if base.fields:
        return all(_is_plain_data(field[0]) for field in base.fields.values())
    return base.isnative and base.kind in "biufcSV"


def check_plain_data(dtype: DType) -> None:
    if not _is_plain_data(dtype):
        raise TypeError(f"a device holds only numbers and records of them, in the machine's byte order, not {dtype}")


def _names_agree(wanted: DType, given: DType) -> bool:
    """A field that both have must lie in the same place."""
    ours, theirs = wanted.base.fields, given.base.fields
    if not ours or not theirs:
        return True
    return all(
        ours[name][1] == theirs[name][1] and _names_agree(ours[name][0], theirs[name][0])
        for name in ours.keys() & theirs.keys()
    )


def suits(described: DataType, dtype: DType) -> bool:
    """Whether an array's bytes can be elements of that type: records with its layout, or its one kind of number."""
    if not _is_plain_data(dtype) or not dtype.itemsize:
        return False
    if described["kind"] == "array" and dtype.kind == "V" and dtype.itemsize < described["size"]:
        return suits(described["of"], dtype)
    if described["kind"] == "union" and dtype.kind != "V":
        return any(suits(field, dtype) for field in described["fields"] if field["size"] == described["size"])
    wanted, given = _layout_of_type(described), _layout_of_dtype(dtype)
    is_number = wanted > _ANYTHING
    if described["kind"] == "opaque":
        return True
    if dtype.fields or dtype.kind == "V":
        if given.size != wanted.size or not _names_agree(dtype_of(described), dtype):
            return False
    elif wanted.size % dtype.itemsize:
        return False
    # Whether a `char` has a sign depends on the processor, and text is bytes either way.
    wanted, given = (
        np.where(one == _code("i", 1), _code("u", 1), one) for one in (wanted, np.resize(given, wanted.size))
    )
    return bool((wanted == given)[is_number].all()) or dtype == dtype_of(described)


def is_padded(described: DataType) -> bool:
    return bool((_layout_of_type(described) == _PADDING).any())


def bytes_of(array: NDArray) -> NDArray:
    """In C order. They are the array's own if it is contiguous."""
    if not array.flags.c_contiguous:
        array = np.ascontiguousarray(array.view(f"V{array.itemsize}"))
    return np.ndarray((array.nbytes,), np.uint8, array.reshape(-1).view(np.uint8) if array.size else None)


def from_bytes(data: NDArray, shape: tuple[int, ...], dtype: DType) -> NDArray:
    return np.ndarray(shape, dtype, data)


def is_any_float_nonzero(data: NDArray) -> bool:
    """For floats of any sizes. It passes over their signs."""
    raw = bytes_of(data)
    return bool((raw[: raw.size // 2 * 2].view(np.uint16) & 0x7FFF).any())


def without_overlaps(dtype: DType) -> DType:
    """The same members, one after another."""
    base = dtype.base
    apart = np.dtype([(name, without_overlaps(base[name])) for name in base.names]) if base.names else base
    return np.dtype((apart, dtype.shape))


def floats_in(array: NDArray) -> list[NDArray]:
    """A view of each member that is a float. Those of a union overlap."""
    if array.dtype.names:
        return [view for name in array.dtype.names for view in floats_in(array[name])]
    return [array] if array.dtype.kind in "fc" else []


def add_floats(total: NDArray, more: NDArray) -> None:
    """Adds in place, and leaves alone what is no float."""
    sums = [(own, own + other) for own, other in zip(floats_in(total), floats_in(more), strict=True)]
    for own, numbers in sums:
        own[...] = numbers
