"""Numbers, pointers and slices, in terms of the variables that program.py declares in every function."""

from dataclasses import dataclass

from ..style import NUMBERS, POINTERS, SCALAR_SIZES, SPAN, Option, Style
from .types import make

ARRAY_LENGTH = 6
LEAST_SLICE = 2


@dataclass
class Scope:
    arenas: list[tuple[str, int]]  # pointers to initialized bytes, and how many those are
    arrays: list[str]  # of ARRAY_LENGTH units, to which no raw pointer is kept
    values: dict[str, str]  # the variable of each generated type
    in_kernel: bool


class Expressions:
    def __init__(self, style: Style, scope: Scope) -> None:
        self.style, self.scope = style, scope

    def variable(self) -> str:
        return self.style.one(NUMBERS)

    def index(self, limit: int) -> str:
        return f"({self.style.below(limit)}) as usize"

    def condition(self, depth: int = 1) -> str:
        s, lower = self.style, depth - 1
        return s.pick(
            [
                (5, "", lambda: f"({self.variable()} & {1 << s.between(0, 12)} != 0)"),
                (2 * (depth > 0), "", lambda: f"(({self.number(lower)}) < {self.number(lower)})"),
                (depth > 0, "", lambda: f"({self.pointer(lower)} {s.one(['==', '!='])} {self.pointer(lower)})"),
                (depth > 0, "", lambda: f"({self.condition(lower)} {s.one(['&&', '||'])} {self.condition(lower)})"),
                (0.5, "null", lambda: "maybe.is_none()"),
            ]
        )

    def number(self, depth: int = 2) -> str:
        """Of type u32."""
        s = self.style
        leaves: list[Option] = [
            (5, "", self.variable),
            (1, "", lambda: f"{s.random.getrandbits(s.one([3, 8, 32]))}u32"),
            (1, "", lambda: f"({s.one(self.scope.arrays)}[{self.index(ARRAY_LENGTH)}] as u32)"),
        ]
        if depth <= 0:
            return s.pick(leaves)

        def operand() -> str:
            return self.number(depth - 1)

        return s.pick(
            [
                *leaves,
                (6, "", lambda: self.load(self.pointer(depth - 1))),
                (5, "", lambda: f"({operand()} {s.one('+-*^^+|')} {operand()})"),
                (1, "", lambda: f"{operand()}.{s.one(['rotate_left', 'saturating_sub', 'abs_diff'])}({operand()})"),
                (0.5, "", lambda: f"{operand()}.checked_{s.one(['add', 'mul', 'div'])}({operand()}).unwrap_or(7)"),
                (1, "", lambda: self.either(operand(), operand())),
                (2, "values", lambda: f"{s.one(list(self.scope.values.values()))}.digest()"),
                (2, "iterators", self.iteration),
            ]
        )

    def either(self, first: str, second: str) -> str:
        return f"(if {self.condition(0)} {{ {first} }} else {{ {second} }})"

    def access(self, pointer: str) -> tuple[str, str, str]:
        """The type and address of a scalar inside the pointer's span, and the suffix of `read` and `write` for it."""
        s = self.style
        scalar = s.one(s.scalars)
        size = SCALAR_SIZES[scalar]
        if size <= s.grain and (not s.punning or s.chance(0.7)):
            return scalar, f"{pointer}.cast::<{scalar}>().add({self.index(SPAN // size)})", ""
        return scalar, f"{pointer}.byte_add({self.index(SPAN - size + 1)}).cast::<{scalar}>()", "_unaligned"

    def load(self, pointer: str) -> str:
        scalar, address, suffix = self.access(pointer)
        value = f"{address}.read{suffix}()"
        # A comparison is all that is portable on arbitrary bits: they may be a NaN or a subnormal.
        return {"f32": f"(({value} > 1.0) as u32)", "u64": f"fold({value})"}.get(scalar, f"({value} as u32)")

    def into(self, address: str, size: int) -> str:
        return f"{address}.add({self.index((size - SPAN) // self.style.grain + 1)})"

    def fresh_pointer(self, durable: bool = False) -> str:
        """One that depends on no pointer variable."""
        if not self.scope.in_kernel and (durable or self.style.chance(0.5)):
            return self.style.one(["first", "second"])
        return self.into(*self.style.one(self.scope.arenas))

    def pointer(self, depth: int = 1, durable: bool = False) -> str:
        """Of type P."""
        s, deep, local = self.style, depth > 0, not durable

        def inner() -> str:
            return self.pointer(depth - 1, durable)

        return s.pick(
            [
                (3, "", lambda: self.fresh_pointer(durable)),
                (5 * local, "", lambda: s.one(POINTERS)),
                (2 * local, "tables", lambda: f"table[{self.index(3)}]"),
                (local * deep, "null", lambda: f"maybe.map_or::<P, _>({inner()}, NonNull::as_ptr)"),
                (2 * deep, "", lambda: self.either(inner(), inner())),
                (
                    deep,
                    "disguises",
                    lambda: f"(through_{s.one(['double', 'text', 'branches'])}({inner()} as usize) as P)",
                ),
            ]
        )

    def value(self, kind: str) -> str:
        if kind in self.scope.values and self.style.chance(0.7):
            return self.scope.values[kind]
        return make(kind, self.variable(), self.pointer(0))

    def slice(self, mutable: bool, depth: int = 1) -> str:
        """Of at least LEAST_SLICE units."""
        s, borrow, suffix = self.style, "&mut " if mutable else "&", "_mut" if mutable else ""
        longest = SPAN // s.grain

        def part() -> str:
            return f"({borrow}{s.one(self.scope.arrays)}[{self.index(2)}..{LEAST_SLICE + 1} + {self.index(4)}])"

        def raw() -> str:
            length = f"{LEAST_SLICE} + {self.index(longest - LEAST_SLICE + 1)}"
            return f"slice::from_raw_parts{suffix}({self.pointer(0)}, {length})"

        return s.pick(
            [
                (2, "", part),
                (2, "", raw),
                (depth, "", lambda: self.either(self.slice(mutable, 0), self.slice(mutable, 0))),
            ]
        )

    def iteration(self) -> str:
        s = self.style

        def items() -> str:
            return f"{self.slice(mutable=False)}.iter().map(|&unit| unit as u32)"

        # Only the first adaptor can count on an iterator with two ends.
        chain = items() + s.one(["", "", ".rev()", ".step_by(2)"])
        for _ in range(s.between(0, 2)):
            chain += s.pick(
                [
                    (1, "", lambda: f".{s.one(['skip', 'take'])}({self.index(3)})"),
                    (1, "", lambda: f".{s.one(['filter', 'take_while'])}(|item| (item ^ {self.variable()}) & 6 != 0)"),
                    (1, "", lambda: ".enumerate().map(|(n, item)| item << (n & 7))"),
                    (1, "", lambda: f".zip({items()}).map(|(left, right)| left - right)"),
                    (0.5, "", lambda: f".chain({items()})"),
                    (0.5, "", lambda: ".scan(1, |total, item| { *total += item; Some(*total) })"),
                ]
            )
        ends = [
            "fold(1, |total, item| total * 31 + item)",
            "max().unwrap_or(3)",
            "find(|item| item & 1 == 0).unwrap_or(5)",
        ]
        return f"{chain}.{s.one(ends)}"
