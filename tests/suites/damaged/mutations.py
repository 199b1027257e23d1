"""Ways to damage a file. Those for text leave much of it valid, so that the damage reaches the compiler itself."""

import re
from random import Random

EDGES = [0, 1, 2, 3, 7, 31, 33, 64, 65, 255, 4096, 65536, 2**31 - 1, 2**31, 2**32 - 1, 2**63 - 1, -1]
TYPES = b"i1|i8|i24|i64|i128|half|double|ptr|<2 x i32>|<3 x half>|<7 x i1>|[0 x i8]|[3 x i16]|{ i8, ptr }".split(b"|")


def damage_bytes(sound: bytes, random: Random) -> bytes:
    data = bytearray(sound)
    for _ in range(random.choice([1, 1, 1, 2, 5])):
        if not data:
            break
        at, size = random.randrange(len(data)), random.choice([1, 2, 4, 8, 64])
        match random.randrange(12):
            case 0:
                del data[at:]
            case 1:
                del data[at : at + size]
            case 2:
                data[at:at] = random.randbytes(size)
            case 3:
                data[at : at + size] = bytes([random.choice([0, 0x7F, 0xFF])]) * len(data[at : at + size])
            case 4 | 5 | 6:
                data[at] = random.randrange(256)
            case _:
                data[at] ^= 1 << random.randrange(8)
    return bytes(data)


def replace_one(text: bytes, pattern: bytes, random: Random, choices: list[bytes] | None = None) -> bytes:
    """Replaces one match by one of the choices, or else by another match."""
    found = list(re.finditer(pattern, text))
    if not found:
        return text
    old = random.choice(found)
    return text[: old.start()] + random.choice(choices or [match[0] for match in found]) + text[old.end() :]


def damage_text(text: bytes, random: Random) -> bytes:
    match random.randrange(8):
        case 0:
            return damage_bytes(text, random)
        case 1 | 2:
            return replace_one(text, rb"(?<=[ (\[<])\d+\b", random, [str(edge).encode() for edge in EDGES])
        case 3:
            return replace_one(text, rb"(?m)^.*\n", random, random.choice([None, [b""]]))
        case 4:
            kind = random.choice([rb"\bi8\b", rb"\bi16\b", rb"\bi32\b", rb"\bi64\b", rb"\bfloat\b"])
            return re.sub(kind, random.choice(TYPES), text)
        case _:
            return replace_one(text, random.choice([rb"%[\w.]+", rb"@[\w.]+", rb"!\d+", rb'"[^"\n]*"']), random)
