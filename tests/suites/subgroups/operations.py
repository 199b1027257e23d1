"""Each subgroup operation, as C and as a function of the values in the active lanes."""

import functools
import math
import operator
import random
from collections.abc import Callable
from dataclasses import dataclass

WORD = 2**32 - 1
Number = int | float
Words = dict[int, int]  # a word for each active lane

PRELUDE = """#include <unpoint/gpu.h>
#define HELPER static __attribute__((noinline))
HELPER uint32_t votes(int condition) {
  uint32_t words[4];
  unpoint_subgroup_ballot(condition, words);
  return words[0] + 3 * words[1] + words[2] + words[3];
}
HELPER int is_active(uint32_t lane) {
  uint32_t words[4];
  unpoint_subgroup_ballot(1, words);
  return (lane & 32 ? words[1] : words[0]) >> lane % 32 & 1;
}
static uint32_t from_integer(uint64_t x) { return (uint32_t)x + (uint32_t)(x >> 32) * 7; }
static uint32_t from_float(float x) { return x > 1e30f ? 1 : x < -1e30f ? 2 : (uint32_t)(int)(x * 16); }
"""


@dataclass(frozen=True)
class Type:
    name: str
    bits: int = 0  # of an integer
    is_signed: bool = False

    def wrap(self, number: Number) -> Number:
        if not self.bits:
            return number
        return (int(number) - int(self.smallest)) % (1 << self.bits) + self.smallest

    @property
    def smallest(self) -> Number:
        return -math.inf if not self.bits else -(2 ** (self.bits - 1)) if self.is_signed else 0

    @property
    def largest(self) -> Number:
        return self.smallest + 2**self.bits - 1 if self.bits else math.inf

    def spell_value(self, is_factor: bool) -> str:
        """Made from the word `a`. Floats are such that sums and products are exact in any order."""
        if self.bits:
            return f"({self.name})(a * 0x9e3779b97f4a7c15ull >> {64 - self.bits} | {int(is_factor)})"
        return f"({self.name})({'a % 61 == 0 ? 2 : a & 64 ? -1 : 1' if is_factor else '(int)(a % 61) - 30'})"

    def value(self, word: int, is_factor: bool) -> Number:
        if self.bits:
            return self.wrap(word * 0x9E3779B97F4A7C15 % 2**64 >> 64 - self.bits | is_factor)
        return (2 if word % 61 == 0 else -1 if word & 64 else 1) if is_factor else word % 61 - 30

    def spell_word(self, number: str) -> str:
        return f"from_{'integer' if self.bits else 'float'}({number})"

    def word(self, number: Number) -> int:
        if self.bits:
            return (int(number) + (int(number) >> 32) * 7) & WORD
        return 1 if number == math.inf else 2 if number == -math.inf else int(number * 16) & WORD


INTEGERS = [Type(f"{sign}int{bits}_t", bits, not sign) for sign in ("", "u") for bits in (8, 16, 32, 32, 64)]
FLOATS = [Type("float"), Type("float"), Type("float"), Type("double"), Type("_Float16")]

COMBINERS: dict[str, tuple[Callable[..., Number], Callable[[Type], Number]]] = {
    "add": (operator.add, lambda _: 0),
    "mul": (operator.mul, lambda _: 1),
    "min": (min, lambda kind: kind.largest),
    "max": (max, lambda kind: kind.smallest),
    "bitwise_and": (operator.and_, lambda _: -1),
    "bitwise_or": (operator.or_, lambda _: 0),
    "bitwise_xor": (operator.xor, lambda _: 0),
}
SPANS: dict[str, Callable[[int, int], bool]] = {
    "REDUCE": lambda _other, _own: True,
    "INCLUSIVE": operator.le,
    "EXCLUSIVE": operator.lt,
}


@dataclass(frozen=True)
class Operation:
    text: str  # a C expression that gives a word
    model: Callable[[Words, int, int], int]  # of each active lane's `a`, this lane, and the subgroup's size


def combination(generator: random.Random) -> Operation:
    name, span = generator.choice(list(COMBINERS)), generator.choice([*SPANS, "REDUCE"])
    kind = generator.choice(INTEGERS if name.startswith("bitwise") else INTEGERS + FLOATS)
    cluster = generator.choice([0, 0, 0, 0, 0, 1, 2, 4, 16])
    apply, identity = COMBINERS[name]

    def model(words: Words, lane: int, size: int) -> int:
        width = cluster or size
        lanes = [other for other in words if other // width == lane // width and SPANS[span](other, lane)]
        values = [kind.value(words[other], name == "mul") for other in lanes]
        return kind.word(kind.wrap(functools.reduce(apply, values, identity(kind))))

    call = f"unpoint_subgroup_combine({name}, {kind.spell_value(name == 'mul')}, UNPOINT_{span}, {cluster})"
    return Operation(kind.spell_word(call), model)


def shuffle(generator: random.Random) -> Operation:
    kind, delta = generator.choice(INTEGERS + FLOATS), generator.choice([1, 2, 3, 5, 16])
    choices: list[tuple[str, str, str, Callable[[int, int, int], int]]] = [
        ("shuffle", "a >> 9", "(a >> 9) % size", lambda word, _, size: (word >> 9) % size),
        ("broadcast", f"{delta}", f"{delta} % size", lambda _word, _, size: delta % size),
        ("shuffle_xor", f"{delta}", f"(lane ^ {delta}) % size", lambda _, lane, size: (lane ^ delta) % size),
        (
            "shuffle_up",
            f"{delta}",
            f"lane < {delta} ? lane : lane - {delta}",
            lambda _, n, _s: n - delta * (n >= delta),
        ),
        (
            "shuffle_down",
            f"{delta}",
            f"lane + {delta} * (lane + {delta} < size)",
            lambda _, lane, size: lane + delta * (lane + delta < size),
        ),
    ]
    name, argument, spelled_source, source = generator.choice(choices)

    def model(words: Words, lane: int, size: int) -> int:
        other = source(words[lane], lane, size)
        return kind.word(kind.value(words[other], False)) if other in words else 0

    word = kind.spell_word(f"unpoint_subgroup_{name}({kind.spell_value(False)}, {argument})")
    return Operation(f"({{ uint32_t got = {word}; is_active({spelled_source}) ? got : 0; }})", model)


def first(generator: random.Random) -> Operation:
    kind = generator.choice(INTEGERS + FLOATS)
    text = kind.spell_word(f"unpoint_subgroup_first({kind.spell_value(False)})")
    return Operation(text, lambda words, *_: kind.word(kind.value(words[min(words)], False)))


def ballot(words: Words, *_: int) -> int:
    bits = sum(1 << lane for lane, word in words.items() if word & 4096)
    return (bits + 3 * (bits >> 32)) & WORD


VOTES = [
    Operation("unpoint_subgroup_elect()", lambda words, lane, _: lane == min(words)),
    Operation("unpoint_subgroup_all(a % 11)", lambda words, *_: all(word % 11 for word in words.values())),
    Operation("unpoint_subgroup_any(a % 11 == 0)", lambda words, *_: not all(word % 11 for word in words.values())),
    Operation("votes(a & 4096)", ballot),
]


def choose(generator: random.Random) -> Operation:
    kinds: list[Callable[[random.Random], Operation]] = [combination, shuffle, first, lambda _: generator.choice(VOTES)]
    return generator.choices(kinds, [6, 3, 1, 3])[0](generator)
