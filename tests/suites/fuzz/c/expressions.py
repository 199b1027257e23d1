"""Numbers, pointers and places, in terms of the variables that program.py declares in every function."""

from dataclasses import dataclass

from ..style import BUFFER_BYTES, NUMBERS, POINTERS, SCALAR_SIZES, SPAN, Option, Style

DISGUISES = ["double", "floats", "text", "branches", "counting", "lookup"]
RECORD_FIELDS = ["record.byte", "record.half", "record.low", "record.high", "record.wide", "record.inner.word"]


@dataclass(frozen=True)
class Arena:
    """Initialized bytes that pointers may point into."""

    address: str
    size: int
    durable: bool


@dataclass
class Scope:
    arenas: list[Arena]
    arrays: list[tuple[str, int]]  # indexed by name, with their lengths
    durable_pointers: list[str]
    in_kernel: bool


class Expressions:
    def __init__(self, style: Style, scope: Scope) -> None:
        self.style, self.scope = style, scope

    def variable(self) -> str:
        return self.style.one(NUMBERS)

    def below(self, limit: int) -> str:
        return self.style.below(limit)

    def condition(self, depth: int = 1) -> str:
        s, lower = self.style, depth - 1
        return s.pick(
            [
                (5, "", lambda: f"({self.variable()} & {1 << s.between(0, 12)})"),
                (1, "", lambda: f"({self.variable()} % {s.between(2, 5)})"),
                (2 * (depth > 0), "", lambda: f"({self.number(lower)} < {self.number(lower)})"),
                (depth > 0, "", lambda: f"((i32){self.number(lower)} >= (i32){self.number(lower)})"),
                (depth > 0, "", lambda: f"({self.pointer(lower)} {s.one(['==', '!='])} {self.pointer(lower)})"),
                (depth > 0, "", lambda: f"({self.condition(lower)} {s.one(['&&', '||'])} {self.condition(lower)})"),
                (0.5, "null", lambda: "(!maybe)"),
            ]
        )

    def number(self, depth: int = 2) -> str:
        """Of type u32."""
        s = self.style
        leaves: list[Option] = [
            (5, "", self.variable),
            (1, "", lambda: f"{s.random.getrandbits(s.one([3, 8, 32]))}u"),
            (1, "", lambda: f"(u32){self.named_place()}"),
        ]
        if depth <= 0:
            return s.pick(leaves)

        def operand() -> str:
            return self.number(depth - 1)

        return s.pick(
            [
                *leaves,
                (9, "", lambda: self.load(self.readable(depth - 1))),
                (5, "", lambda: f"({operand()} {s.one('+-*^^+|')} {operand()})"),
                (1, "", lambda: f"({operand()} {s.one(['<<', '>>'])} ({operand()} & 7))"),
                (0.5, "", lambda: f"({operand()} {s.one('/%')} ({operand()} >> 20 | 1))"),
                (0.5, "", lambda: f"(u32)({s.one(['i8', 'u8', 'i16', 'u16'])}){operand()}"),
                (1, "", lambda: f"({self.condition(depth - 1)} ? {operand()} : {operand()})"),
                (1, "wide", lambda: f"fold((u64){operand()} * {self.wide(depth - 1)})"),
                (0.7, "overlays", lambda: f"(u32){self.overlay(self.readable(depth - 1))}"),
                (0.7, "memory_functions", lambda: self.comparison(depth - 1)),
                (0.5, "constants", lambda: f"(u32)names[{self.below(3)}][{self.below(4)}]"),
            ]
        )

    def wide(self, depth: int) -> str:
        return f"((u64){self.number(depth)} << {self.style.between(1, 32)} ^ {self.variable()})"

    def comparison(self, depth: int) -> str:
        left, right = self.readable(depth), self.readable(depth)
        return f"(u32)(__builtin_memcmp({left}, {right}, {self.below(SPAN + 1)}) {self.style.one(['<', '=='])} 0)"

    def access(self, pointer: str, scalar: str, size: int) -> str:
        """A place of this type inside the pointer's span: aligned, or at any byte."""
        s = self.style
        if size <= s.grain and (not s.punning or s.chance(0.7)):
            return f"(({scalar} *){pointer})[{self.below(SPAN // size)}]"
        return f"*(any_{scalar} *)((u8 *){pointer} + {self.below(SPAN - size + 1)})"

    def load(self, pointer: str) -> str:
        scalar = self.style.one(self.style.scalars)
        place = self.access(pointer, scalar, SCALAR_SIZES[scalar])
        # A comparison is all that is portable on arbitrary bits: they may be a NaN or a subnormal.
        return {"f32": f"(u32)({place} > 1.0f)", "u64": f"fold({place})"}.get(scalar, f"(u32)({place})")

    def store(self, pointer: str) -> str:
        scalar = self.style.one(self.style.scalars)
        place = self.access(pointer, scalar, SCALAR_SIZES[scalar])
        if scalar == "f32":
            return f"{place} = (f32)({self.number()} & 0xffff);"
        value = self.wide(1) if scalar == "u64" else self.number()
        return f"{place} {self.style.one(['=', '=', '+=', '^='])} {value};"

    def overlay(self, pointer: str) -> str:
        return f"((struct Overlay *){pointer})->{self.style.one(['tag', 'word', 'few', 'many', 'rest', 'wide'])}"

    def named_place(self) -> str:
        """A part of a variable, reached without a pointer."""
        s = self.style
        name, length = s.one(self.scope.arrays)
        return s.pick(
            [
                (3, "", lambda: f"{name}[{self.below(length)}]"),
                (2, "records", lambda: s.one(RECORD_FIELDS)),
                (1, "records", lambda: f"record.grid[{self.below(2)}][{self.below(3)}]"),
                (1, "records", lambda: f"mixed.{s.one(['bytes', 'halves', 'words'])}[{self.below(3)}]"),
            ]
        )

    def into(self, address: str, size: int, type_name: str = "P") -> str:
        s = self.style
        room = (size - SPAN) // s.grain + 1
        if s.chance(0.15):
            return f"(({type_name}){address} + {size // s.grain} - {SPAN // s.grain} - {self.below(room)})"
        return f"(({type_name}){address} + {self.below(room)})"

    def fresh_pointer(self, durable: bool = False) -> str:
        """One that depends on no pointer variable."""
        arenas = [arena for arena in self.scope.arenas if arena.durable or not durable]
        if not arenas or (not self.scope.in_kernel and self.style.chance(0.5)):
            return self.style.one(["first", "second"])
        arena = self.style.one(arenas)
        return self.into(arena.address, arena.size)

    def pointer(self, depth: int = 1, durable: bool = False) -> str:
        """Of type P."""
        s = self.style
        local = not durable or self.scope.in_kernel

        def inner() -> str:
            return self.pointer(depth - 1, durable)

        deep = depth > 0
        return s.pick(
            [
                (3, "", lambda: self.fresh_pointer(durable)),
                (5 * local, "", lambda: s.one(POINTERS)),
                (bool(self.scope.durable_pointers), "", lambda: s.one(self.scope.durable_pointers)),
                (2 * local, "tables", lambda: f"table[{self.below(3)}]"),
                (local, "records", lambda: s.one(["view.data", "record.inner.data"])),
                (local, "lists", lambda: f"nodes[{self.below(3)}].{s.one(['', 'next->', 'next->next->'])}data"),
                (local, "integers", lambda: "(P)(hidden - bias)"),
                (2 * self.scope.in_kernel, "stored_pointers", self.stored_pointer),
                (local * deep, "null", lambda: f"(maybe ? maybe : {inner()})"),
                (2 * deep, "", lambda: f"({self.condition(0)} ? {inner()} : {inner()})"),
                (deep, "integers", lambda: f"blend({inner()}, {inner()}, {self.variable()})"),
                (0.5 * deep, "integers", lambda: f"{s.one(['by_halves', 'by_bytes'])}({inner()})"),
                (0.5 * deep, "disguises", lambda: f"(P){self.disguised(f'(uptr){inner()}')}"),
            ]
        )

    def disguised(self, address: str) -> str:
        """The same integer, after a trip on which an analysis may lose sight of it."""
        for _ in range(self.style.one([1, 1, 1, 2])):
            address = f"through_{self.style.one(DISGUISES)}({address})"
        return address

    def stored_pointer(self) -> str:
        """A place for a pointer in a buffer or in workgroup memory."""
        return self.style.one([f"parked[{self.below(2)}]", "shelf[lid]"])

    def readable(self, depth: int = 1) -> str:
        """Of type C."""
        return self.style.pick(
            [
                (6, "", lambda: f"(C){self.pointer(depth)}"),
                (2, "", lambda: "cursor"),
                (self.scope.in_kernel, "", lambda: self.into("in", BUFFER_BYTES, "C")),
                (1, "constants", lambda: self.into("constants", 48, "C")),
                (0.7, "constants", lambda: f"constant_pointers[{self.below(3)}]"),
            ]
        )
