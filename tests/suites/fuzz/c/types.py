"""Random types, each with its `make`, `digest` and `change`. Aggregates enter and leave the first two by value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import Template

from ..source import Definitions, braced
from ..style import Choice, Style


@dataclass(frozen=True)
class Type:
    """In the patterns, $v is a value or a place, $x a number and $p a pointer."""

    name: str
    made: str
    digested: str
    changed: str = ""  # by default, a new value is made from the old one's digest
    promoted: str = ""  # what it becomes on its way through `...`
    any_bits: bool = False  # whether all bit patterns are values with one digest everywhere
    trivial: bool = True  # whether it may be in a union, or go through `...`

    def make(self, number: str, pointer: str) -> str:
        return Template(self.made).substitute(x=f"({number})", p=pointer)

    def digest(self, value: str) -> str:
        return Template(self.digested).substitute(v=value)

    def change(self, place: str, number: str, pointer: str) -> str:
        if self.changed:
            return Template(self.changed).substitute(v=place, x=f"({number})", p=pointer)
        return f"{place} = {self.make(f'{self.digest(place)} + {number}', pointer)};"


@dataclass(frozen=True)
class Member:
    """Its methods are about the member of `t`, in a function whose number is `x` and whose pointer is `p`."""

    name: str
    kind: Type
    length: int = 0  # of an array
    bits: int = 0  # of a bit-field

    def declaration(self) -> str:
        suffix = f"[{self.length}]" if self.length else f" : {self.bits}" if self.bits else ""
        return f"{self.kind.name} {self.name}{suffix};"

    def places(self) -> list[str]:
        return [f"t.{self.name}[{n}]" for n in range(self.length)] or [f"t.{self.name}"]

    def fill(self) -> str:
        return " ".join(f"{place} = {self.kind.make('x', 'p')}; x = x * 5 + 1;" for place in self.places())

    def digest(self) -> str:
        return combined([self.kind.digest(place) for place in self.places()])

    def change(self) -> str:
        return self.kind.change(f"t->{self.name}" + (f"[x % {self.length}]" if self.length else ""), "x", "p")


def combined(digests: Sequence[str]) -> str:
    return "(" + " + ".join(f"{digest} * {2 * n + 3}" for n, digest in enumerate(digests)) + ")"


def by_cases(selector: str, arms: Sequence[str]) -> str:
    labels = [*(f"case {n}" for n in range(len(arms) - 1)), "default"]
    return f"switch ({selector}) " + braced(*(f"{at}: {arm} break;" for at, arm in zip(labels, arms, strict=True)))


def narrow(name: str, promoted: str = "") -> Type:
    return Type(name, f"({name})$x", "(u32)$v", promoted=promoted, any_bits=True)


def wide(name: str, bits: int) -> Type:
    """Unsigned, and with data at both ends."""
    made = f"(({name})$x << {bits - 32} ^ ({name})($x * 0x9e3779b1))"
    return Type(name, made, f"((u32)$v + (u32)(({name})$v >> {bits - 32}) * 5)", any_bits=True)


def floating(name: str) -> Type:
    return Type(name, f"({name})($x & 0xffff)", "(u32)$v", promoted="double")


INTEGERS = {
    **{name: narrow(name, "int") for name in ["u8", "i8", "u16", "i16"]},
    **{name: narrow(name) for name in ["u32", "i32"]},
    "u64": wide("u64", 64),
}
BOOLEAN = Type("bool", "(bool)($x & 2)", "(u32)$v", promoted="int")
POINTER = Type("P", "$p", "fold(*$v)", "{ *$v += $x; $v = $p; }")
COMPLEX = Type(
    "float _Complex",
    "complex_of($x)",
    "((u32)__real__ $v + 3 * (u32)__imag__ $v)",
)


class Types:
    def __init__(self, style: Style, definitions: Definitions) -> None:
        self.style, self.definitions = style, definitions

    def specifiers(self) -> str:
        return "static NOINLINE" if self.style.stays_a_call() else "static"

    def function(self, result: str, name: str, parameters: str, *body: str) -> None:
        self.definitions.add(name, f"{self.specifiers()} {result} {name}({parameters}) {braced(*body)}")

    def scalar(self) -> Type:
        s = self.style
        return s.pick(
            [
                (10, "", lambda: s.one(list(INTEGERS.values()))),
                (1, "", lambda: BOOLEAN),
                (1, "", lambda: floating("f32")),
                (1.5, "", lambda: POINTER),
                (0.3, "", lambda: COMPLEX),
                (2, "doubles", lambda: floating("double")),
                (2, "wide", lambda: wide("__uint128_t", 128)),
                (3, "bit_ints", self.bit_int),
                (1, "vectors", self.vector),
            ]
        )

    def bit_int(self) -> Type:
        s = self.style
        bits = s.one([s.between(2, 32), s.between(33, 128), s.between(129, 260)])
        if bits > 32:
            return replace(wide(f"unsigned _BitInt({bits})", bits), any_bits=False)
        name = f"{s.one(['signed', 'unsigned'])} _BitInt({bits})"
        return Type(name, f"({name})$x", "(u32)$v")

    def vector(self) -> Type:
        lane, lanes = self.style.one([("u8", 4), ("u16", 2), ("u16", 4), ("u32", 2), ("u32", 4)])
        name = self.definitions.new_name("Vector")
        text = f"typedef {lane} {name} __attribute__((vector_size(sizeof({lane}) * {lanes})));"
        member = Member("lanes", INTEGERS[lane], lanes)
        make, digest, change = (
            code.replace(".lanes", "") for code in [member.fill(), member.digest(), "(*t)[x & 1] += x;"]
        )
        return self.define(
            name, text, f"{name} t = {{0}}; {make} return t;", f"return {digest};", change, [member.kind]
        )

    def any(self, depth: int) -> Type:
        return self.aggregate(depth) if depth > 0 and self.style.chance(0.5) else self.scalar()

    def trivial(self, depth: int) -> Type:
        while not (kind := self.any(depth)).trivial:
            pass
        return kind

    def aggregates(self, depth: int) -> list[Choice[Type]]:
        return [
            (3, "", lambda: self.struct(depth)),
            (2 * (depth > 1), "", lambda: self.union(depth)),
            (2 * (depth > 1), "", self.overlay),
            (depth, "", lambda: self.tagged_union(depth)),
        ]

    def aggregate(self, depth: int = 2) -> Type:
        return self.style.pick(self.aggregates(depth))

    def define(self, name: str, text: str, make: str, digest: str, change: str, parts: Sequence[Type]) -> Type:
        """Takes the type's definition and the bodies of its operations."""
        self.definitions.add(name, text)
        self.function(name, f"make_{name}", "u32 x, P p", make)
        self.function("u32", f"digest_{name}", f"{name} t", digest)
        self.function("void", f"change_{name}", f"{name} *t, u32 x, P p", change)
        return Type(
            name,
            f"make_{name}($x, $p)",
            f"digest_{name}($v)",
            f"change_{name}(&$v, $x, $p);",
            any_bits=bool(parts) and all(part.any_bits for part in parts),
            trivial=all(part.trivial for part in parts),
        )

    def members(self, kinds: Sequence[Type]) -> list[Member]:
        s, members = self.style, []
        for n, kind in enumerate(kinds):
            is_integer = kind.name in INTEGERS
            if is_integer and s.chance(0.15):
                members.append(Member(f"m{n}", kind, bits=s.between(1, int(kind.name[1:]) - 1)))
            else:
                members.append(Member(f"m{n}", kind, s.between(2, 3) if s.chance(0.3 if is_integer else 0.1) else 0))
        return members

    def struct(self, depth: int) -> Type:
        s = self.style
        # Nothing may point to the members of a packed struct, and `change` does to all but the plainest.
        packed = s.chance(0.12)
        kinds = [s.one(list(INTEGERS.values())) if packed else self.any(depth - 1) for _ in range(s.one([1, 2, 2, 3]))]
        members, name = self.members(kinds), self.definitions.new_name("Struct")
        layout = "packed" if packed else f"aligned({s.one([8, 16, 32])})" if s.chance(0.1) else ""
        text = f"typedef struct __attribute__(({layout})) {{ {declared(members)} }} {name};"
        make = "\n".join([f"{name} t;", *(member.fill() for member in members), "return t;"])
        digest = f"return {combined(['(u32)sizeof t', *(member.digest() for member in members)])};"
        return self.define(name, text, make, digest, s.one(members).change(), kinds)

    def union(self, depth: int) -> Type:
        """One member is always the active one. The others only shape it."""
        members = self.members([self.trivial(depth - 1) for _ in range(self.style.between(2, 3))])
        active, name = self.style.one(members), self.definitions.new_name("Union")
        text = f"typedef union {{ {declared(members)} }} {name};"
        make, digest = f"{name} t; {active.fill()} return t;", f"return {active.digest()} + sizeof t;"
        return self.define(name, text, make, digest, active.change(), [active.kind])

    def overlay(self) -> Type:
        """A union of a struct and of integers that cover all of it, padding included."""
        s = self.style
        while not (inner := self.struct(1)).trivial:
            pass
        unit, name = s.one(["u8", "u16", "u32"]), self.definitions.new_name("Overlay")
        count = f"((sizeof({inner.name}) - 1) / sizeof({unit}) + 1)"
        members = s.random.sample([f"{inner.name} inner;", f"{unit} cover[{count}];"], 2)
        text = f"typedef union {{ {' '.join(members)} }} {name};"
        make = f"{name} t; FILL(t.cover, {count}, x); return t;"
        digest = (
            f"u32 sum = {inner.digest('t.inner') if inner.any_bits else 0}; DIGEST(sum, t.cover, {count}); return sum;"
        )
        return self.define(name, text, make, digest, f"t->cover[x % {count}] += x;", [INTEGERS[unit]])

    def tagged_union(self, depth: int) -> Type:
        s = self.style
        members = self.members([self.trivial(depth - 1) for _ in range(s.one([2, 2, 3]))])
        name = self.definitions.new_name("Tagged")
        parts = s.random.sample([f"{s.one(['u8', 'u32'])} tag;", f"union {{ {declared(members)} }};"], 2)
        text = f"typedef struct {{ {' '.join(parts)} }} {name};"
        fill = by_cases("t.tag", [member.fill() for member in members])
        make = f"{name} t; t.tag = (x >> 3) % {len(members)};\n{fill}\nreturn t;"
        digest = by_cases("t.tag", [f"sum += {member.digest()};" for member in members])
        change = by_cases("t->tag", [member.change() for member in members])
        return self.define(name, text, make, f"u32 sum = t.tag;\n{digest}\nreturn sum;", change, [])


def declared(members: Sequence[Member]) -> str:
    return " ".join(member.declaration() for member in members)
