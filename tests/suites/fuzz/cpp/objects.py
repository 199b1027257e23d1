"""A random hierarchy of classes, and virtual calls on objects of them."""

from ..c.statements import Statements
from ..c.types import Types
from ..source import braced
from ..style import Option


def define_classes(types: Types) -> list[str]:
    s = types.style
    virtual = "virtual " if s.chance(0.4) else ""
    ancestors: dict[str, list[str]] = {}
    for n in range(s.between(2, 3)):
        name, kind = f"Class{n}", types.any(s.one([0, 0, 1]))
        parents = s.random.sample(list(ancestors), min(n, s.between(0, 2 if virtual else 1)))
        ancestors[name] = sorted({*parents, *(ancestor for parent in parents for ancestor in ancestors[parent])})
        ballast = [f"Ballast<{n}>"] if s.chance(0.4) else []
        bases = [*ballast, *(virtual + base for base in parents or ["Machine"])]
        built = [f"{base}(x + {at}, p)" for at, base in enumerate(ancestors[name] if virtual else parents, 1)]
        built += [f"held({kind.make('x', 'p')})", "home(p)"]
        attribute = "NOINLINE " if s.stays_a_call() else ""
        inherited = [*(f"{base}::step(x, p)" for base in parents[:1]), *(f"{base}::weigh()" for base in ballast)]
        # While a base is built or destroyed, virtual calls find its own functions.
        mark = "*home += static_cast<Machine *>(this)->peek(3, home);"
        members = [
            f"{kind.name} held; P home;",
            f"{name}(u32 x, P p) : {', '.join(built)} {{ {s.removable(mark)} }}",
            f"~{name}() {{ {s.removable(mark)} }}",
            f"{attribute}u32 step(u32 x, P p) override "
            + braced(
                kind.change("held", "x", "p"),
                *(f"x += {call};" for call in inherited),
                f"return x + {kind.digest('held')};",
            ),
        ]
        if len(parents) > 1 or s.chance(0.5):
            members.append(f"u32 peek(u32 x, P) override {{ return x * {2 * n + 3}; }}")
        types.definitions.add(name, f"struct {name} : {', '.join(bases)} {braced(*members)};")
    return list(ancestors)


class Objects:
    """`machine` points to `resident`, or to an object in `room` that is replaced now and then."""

    def __init__(self, code: Statements, classes: list[str]) -> None:
        self.code, self.style, self.classes = code, code.style, classes

    def declarations(self) -> list[str]:
        if not self.classes:
            return []
        one = self.style.one
        alignment = " ".join(f"alignas({name})" for name in self.classes)
        size = f"sizeof({self.classes[0]})"
        for name in self.classes[1:]:
            size = f"({size} > sizeof({name}) ? {size} : sizeof({name}))"
        return [
            f"{one(self.classes)} resident(v0, p0);",
            f"{alignment} unsigned char room[{size}];",
            f"Machine *lodger = new (room) {one(self.classes)}(v1, p1), *machine = v2 & 32 ? lodger : &resident;",
        ]

    def digests(self) -> list[str]:
        return ["machine->step(v0, p0)"] if self.classes else []

    def options(self, depth: int) -> list[Option]:
        code, one = self.code, self.style.one

        def call(method: str) -> str:
            return f"{code.variable()} += {method}({code.number(1)}, {code.pointer(0)});"

        def through_member_pointer() -> str:
            first, second = self.style.random.sample(["step", "peek", "both"], 2)
            return call(f"(machine->*({code.condition(0)} ? &Machine::{first} : &Machine::{second}))")

        def replacement() -> str:
            newcomer = f"{one(self.classes)}({code.variable()}, {code.pointer(0)})"
            return f"{{ lodger->~Machine(); machine = lodger = new (room) {newcomer}; }}"

        return [
            (3, "classes", lambda: call(f"machine->{one(['step', 'step', 'peek'])}")),
            (1, "classes", lambda: f"machine = {code.condition()} ? lodger : &resident;"),
            (0.7, "classes", through_member_pointer),
            (1, "classes", replacement),
            (0.5, "classes", lambda: call(f"{one(self.classes)}(v3, p1).both")),
        ]
