"""Random types. Each implements the prelude's trait `Value`, and is known by its name."""

from collections.abc import Sequence

from ..source import Definitions, braced
from ..style import Style

INTEGERS = ["u8", "i8", "u16", "i16", "u32", "i32"]
# What `make` and `digest` return. Those after the numbers leave values unused, in which an enum may keep its tag.
SCALARS = {
    **dict.fromkeys(INTEGERS, ("x as Self", "self as u32")),
    "u64": ("(x as u64) << 32 | (x * 7) as u64", "fold(self)"),
    "u128": ("(x as u128) << 96 | (x * 7) as u128", "self as u32 + (self >> 96) as u32 * 5"),
    "f32": ("(x & 0xffff) as f32", "self as u32"),
    "f64": ("(x & 0xffff) as f64", "self as u32"),
    "P": ("p", "fold(*self as u64)"),
    "bool": ("x & 2 != 0", "self as u32"),
    "char": ("char::from_u32(x & 0x1ffff).unwrap_or('?')", "self as u32"),
    "NonZeroU16": ("Self::new_unchecked(x as u16 | 1)", "self.get() as u32"),
    "NonNull<Unit>": ("Self::new_unchecked(p)", "fold(*self.as_ptr() as u64)"),
    "&'static str": ('["one", "three", "seventeen"][x as usize % 3]', "self.len() as u32 + self.as_bytes()[2] as u32"),
    "Function": ("if x & 8 != 0 { |n| n + 1 } else { |n| n * 3 }", "self(5)"),
}


def make(kind: str, number: str, pointer: str) -> str:
    return f"<{kind}>::make({number}, {pointer})"


def combined(values: Sequence[str]) -> str:
    return " + ".join([*(f"Value::digest({value}) * {2 * n + 3}" for n, value in enumerate(values)), "1"])


def made_in_turn(kinds: Sequence[str]) -> str:
    return "".join(f"{make(kind, f'x * {2 * n + 1}', 'p')}, " for n, kind in enumerate(kinds))


class Types:
    def __init__(self, style: Style, definitions: Definitions) -> None:
        self.style, self.definitions = style, definitions
        self.aliases: dict[str, str] = {}

    def attribute(self) -> str:
        return "#[inline(never)] " if self.style.stays_a_call() else ""

    def define(self, name: str, text: str, made: str, digest: str, change: str = "") -> str:
        functions = [
            f"{self.attribute()}unsafe fn make(x: u32, p: P) -> Self {{ {made} }}",
            f"{self.attribute()}unsafe fn digest(self) -> u32 {{ {digest} }}",
            change and f"{self.attribute()}unsafe fn change(&mut self, x: u32, p: P) {{ {change} }}",
        ]
        self.definitions.add(name, f"{text}\nimpl Value for {name} {braced(*functions)}")
        return name

    def alias(self, spelling: str, made: str, digest: str, change: str = "") -> str:
        """For a type that needs no definition. It may implement the trait only once."""
        if spelling not in self.aliases:
            name = self.definitions.new_name("Type")
            self.aliases[spelling] = self.define(name, f"type {name} = {spelling};", made, digest, change)
        return self.aliases[spelling]

    def scalar(self, names: Sequence[str] = tuple(SCALARS)) -> str:
        name = self.style.one([name for name in names if name != "f64" or self.style.has("doubles")])
        return self.alias(name, *SCALARS[name], "**self += x as Unit; *self = p;" if name == "P" else "")

    def any(self, depth: int) -> str:
        return self.aggregate(depth) if depth > 0 and self.style.chance(0.5) else self.scalar()

    def several(self, depth: int, least: int, most: int) -> list[str]:
        return [self.any(depth - 1) for _ in range(self.style.between(least, most))]

    def aggregate(self, depth: int = 2) -> str:
        return self.style.pick(
            [
                (3, "", lambda: self.struct(depth)),
                (3, "", lambda: self.enum(depth)),
                (1, "", lambda: self.product(depth)),
                (1, "", lambda: self.array(depth)),
                (2, "", lambda: self.option(depth)),
                (1.5, "", lambda: self.union(depth)),
                (1.5 * (depth > 1), "", self.overlay),
            ]
        )

    def struct(self, depth: int) -> str:
        s = self.style
        # A packed struct may hold none with a stated alignment, and nothing may refer to its fields.
        packed = s.chance(0.15)
        kinds = self.several(1 if packed else depth, 1, 3)
        name = self.definitions.new_name("Struct")
        layout = "C, packed" if packed else s.one(["Rust", "Rust", "C", "C", "align(16)"])
        text = f"#[derive(Clone, Copy)] #[repr({layout})] struct {name}({', '.join(kinds)});"
        digest = combined([f"self.{n}" for n in range(len(kinds))]) + " + size_of::<Self>() as u32"
        change = "" if packed else f"self.{s.between(0, len(kinds) - 1)}.change(x, p)"
        return self.define(name, text, f"Self({made_in_turn(kinds)})", digest, change)

    def product(self, depth: int) -> str:
        kinds = self.several(depth, 2, 3)
        digest = combined([f"self.{n}" for n in range(len(kinds))])
        return self.alias(f"({', '.join(kinds)})", f"({made_in_turn(kinds)})", digest, "self.1.change(x, p)")

    def array(self, depth: int) -> str:
        kind, length = self.any(depth - 1), self.style.between(2, 3)
        digest, change = combined([f"self[{n}]" for n in range(length)]), f"self[x as usize % {length}].change(x, p)"
        return self.alias(f"[{kind}; {length}]", f"[{made_in_turn([kind] * length)}]", digest, change)

    def option(self, depth: int) -> str:
        kind = self.any(depth - 1)
        made = f"(x & 24 != 0).then(|| {make(kind, 'x', 'p')})"
        change = "match self { Some(held) => held.change(x, p), None => *self = Self::make(x, p) }"
        return self.alias(f"Option<{kind}>", made, "self.map_or(9, |held| held.digest())", change)

    def enum(self, depth: int) -> str:
        s = self.style
        variants = [self.several(depth, 0, 2) for _ in range(s.between(2, 3))]
        name, layout = self.definitions.new_name("Enum"), s.one(["Rust", "Rust", "u8", "C"])
        declared, made, digests, changes = [], [], [], []
        for n, kinds in enumerate(variants):
            fields = [f"m{at}" for at in range(len(kinds))]
            pattern = f"Self::V{n}({', '.join(fields)})"
            declared.append(f"V{n}({', '.join(kinds)})")
            made.append(f"{n or '_'} => Self::V{n}({made_in_turn(kinds)})")
            digests.append(f"{pattern} => {combined(fields)} + {n}")
            changes.append(f"{pattern} => {f'{s.one(fields)}.change(x, p)' if fields else '*self = Self::make(x, p)'}")
        text = f"#[derive(Clone, Copy)] #[repr({layout})] enum {name} {{ {', '.join(declared)} }}"
        chosen = f"match (x >> 3) % {len(variants)} {{ {', '.join(reversed(made))} }}"
        digest, change = (f"match self {{ {', '.join(arms)} }}" for arms in [digests, changes])
        return self.define(name, text, chosen, digest, change)

    def union(self, depth: int) -> str:
        """One field is always the active one. The others only shape it."""
        kinds, name = self.several(depth, 2, 3), self.definitions.new_name("Union")
        active = self.style.between(0, len(kinds) - 1)
        fields = ", ".join(f"m{n}: {kind}" for n, kind in enumerate(kinds))
        text = f"#[derive(Clone, Copy)] #[repr({self.style.one(['Rust', 'C'])})] union {name} {{ {fields} }}"
        made = f"Self {{ m{active}: {make(kinds[active], 'x', 'p')} }}"
        return self.define(name, text, made, f"self.m{active}.digest()", f"self.m{active}.change(x, p)")

    def overlay(self) -> str:
        """A union of a tuple of integers and of units that cover all of it, padding included."""
        kinds = [self.scalar([*INTEGERS, "u64"]) for _ in range(2)]
        inner, name = f"({', '.join(kinds)})", self.definitions.new_name("Overlay")
        count = f"size_of::<{inner}>().div_ceil(size_of::<Unit>())"
        text = f"#[derive(Clone, Copy)] #[repr(C)] union {name} {{ inner: {inner}, cover: [Unit; {count}] }}"
        made = f"let mut cover = [0; {count}]; fill(cover.as_mut_ptr(), {count}, x); Self {{ cover }}"
        digest = f"digest_all(&self.cover) + {combined(['self.inner.0', 'self.inner.1'])}"
        return self.define(name, text, made, digest, f"self.cover[x as usize % {count}] += x as Unit")
