"""The choices that hold for a whole program. Each uses only some features, so that none always hides another."""

import random
from collections.abc import Callable, Mapping, Sequence, Set
from typing import TypeVar

T = TypeVar("T")

SPAN = 16
GROUPS = 2
BUFFER_BYTES = 2048
STATEMENT_BUDGET = 10

# The variables that every function has.
NUMBERS = ["v0", "v1", "v2", "v3"]
POINTERS = ["p0", "p1"]

SCALAR_SIZES = {"u8": 1, "i8": 1, "u16": 2, "i16": 2, "u32": 4, "u64": 8, "f32": 4}

# A weight, the feature that it needs (or ""), and a function that makes the thing.
Choice = tuple[float, str, Callable[[], T]]
Option = Choice[str]


class Style:
    def __init__(self, seed: int, omitted: Set[int], features: Mapping[str, float]) -> None:
        """`features` says how often each one is used, where 1 is the usual."""
        self.random = rng = random.Random(seed)
        density = rng.uniform(0.2, 0.6)
        self.features = {""} | {feature for feature, share in features.items() if rng.random() < density * share}
        self.workgroup_size = rng.choice([3, 4, 8, 16])
        self.grain = rng.choice([1, 1, 2, 4, 4, 8])
        self.unit = f"u{8 * self.grain}"
        self.punning = rng.random() < 0.7
        self.scalars = rng.sample(list(SCALAR_SIZES), rng.randint(2, 5)) if self.punning else [self.unit]
        # With a small grain, neighbouring invocations share words.
        self.stride = self.grain * rng.randint(24 // self.grain, 48 // self.grain)
        self.omitted = omitted
        self.statement_count = 0

    def has(self, feature: str) -> bool:
        return feature in self.features

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def one(self, items: Sequence[T]) -> T:
        return self.random.choice(items)

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def allowed(self, options: Sequence[Choice[T]]) -> list[Choice[T]]:
        return [option for option in options if option[0] and self.has(option[1])]

    def pick(self, options: Sequence[Choice[T]]) -> T:
        allowed = self.allowed(options)
        return self.random.choices(allowed, [weight for weight, _, _ in allowed])[0][2]()

    def below(self, limit: int) -> str:
        """An expression from 0 to limit - 1."""
        if limit == 1 or self.chance(0.3):
            return str(self.between(0, limit - 1))
        return f"({self.one(NUMBERS)} >> {self.between(0, 20)}) % {limit}"

    def stays_a_call(self) -> bool:
        """Whether to forbid the inlining of a function."""
        return self.has("noinline") and self.chance(0.6)

    def may_nest(self) -> bool:
        # A software driver's time grows faster than the shader, so many small programs find more than few large ones.
        return self.statement_count < STATEMENT_BUDGET

    def removable(self, statement: str) -> str:
        """Numbers a statement. Leaving one out does not change what is drawn for the others."""
        self.statement_count += 1
        return "" if self.statement_count in self.omitted else statement
