"""The choices that hold for a whole program. Each uses only some features, so that none always hides another."""

import random
from collections.abc import Callable, Sequence, Set
from typing import TypeVar

T = TypeVar("T")

SPAN = 16
GROUPS = 2
BUFFER_BYTES = 2048

SCALAR_SIZES = {"u8": 1, "i8": 1, "u16": 2, "i16": 2, "u32": 4, "u64": 8, "f32": 4}
FEATURES = [
    *["workgroup", "barriers", "statics", "constants", "records", "overlays", "vectors", "memory_functions"],
    *["tables", "lists", "integers", "stored_pointers", "null", "wide"],
    *["calls", "function_pointers", "recursion", "goto", "switch", "loops"],
]

# A weight, the feature that it needs (or ""), and a function that makes the text.
Option = tuple[float, str, Callable[[], str]]


class Style:
    def __init__(self, seed: int, omitted: Set[int]) -> None:
        self.random = rng = random.Random(seed)
        density = rng.uniform(0.3, 0.8)
        self.features = {""} | {feature for feature in FEATURES if rng.random() < density}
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

    def pick(self, options: Sequence[Option]) -> str:
        allowed = [option for option in options if option[0] and self.has(option[1])]
        return self.random.choices(allowed, [weight for weight, _, _ in allowed])[0][2]()

    def removable(self, statement: str) -> str:
        """Numbers a statement. Leaving one out does not change what is drawn for the others."""
        self.statement_count += 1
        return "" if self.statement_count in self.omitted else statement
