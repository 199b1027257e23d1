"""Variables of generated types, and the ways in which their values cross calls."""

from collections.abc import Sequence

from ..style import Option
from .statements import Statements
from .types import Type, Types


class Values:
    def __init__(self, code: Statements, types: Types, kinds: Sequence[Type]) -> None:
        self.code, self.types, self.style = code, types, code.style
        code.values = {kind: f"value{n}" for n, kind in enumerate(kinds)}

    def declarations(self) -> list[str]:
        code = self.code
        return [f"{kind.name} {name} = {kind.make(code.variable(), 'p0')};" for kind, name in code.values.items()]

    def digests(self) -> list[str]:
        return [kind.digest(name) for kind, name in self.code.values.items()]

    def options(self, depth: int) -> list[Option]:
        return [(5, "values", self.update), (3, "variadics", self.variadic_call)]

    def update(self) -> str:
        code = self.code
        kind, name = self.style.one(list(code.values.items()))
        return self.style.pick(
            [
                (2, "", lambda: kind.change(name, code.number(1), code.pointer())),
                (1, "", lambda: f"{code.variable()} += {kind.digest(code.value(kind))};"),
                (1, "", lambda: f"if ({code.condition()}) {name} = {code.value(kind)};"),
                (2, "", lambda: f"{name} = {self.relay(kind)}({name}, {code.variable()}, {code.value(kind)}, p1);"),
            ]
        )

    def relay(self, kind: Type) -> str:
        """Defines a function that changes its own copy of one value, and returns that or another."""
        name = self.types.definitions.new_name("relay")
        parameters = f"{kind.name} one, u32 x, {kind.name} other, P p"
        endings = ["return x & 4 ? one : other;", f"{kind.name} both[2] = {{one, other}}; return both[x >> 2 & 1];"]
        self.types.function(kind.name, name, parameters, kind.change("one", "x", "p"), self.style.one(endings))
        return name

    def variadic_call(self) -> str:
        s, code = self.style, self.code
        at_hand = [kind for kind in code.values if kind.trivial]
        kinds = [s.one(at_hand) if at_hand and s.chance(0.4) else self.types.trivial(1) for _ in range(s.between(1, 4))]
        repeats = s.one([0, 0, 1, 2])
        arguments = ", ".join(code.value(kind) for kind in [*kinds, *kinds[-1:] * repeats])
        return f"{code.variable()} += {self.variadic(kinds, repeats)}({code.variable()}, {arguments});"

    def variadic(self, kinds: Sequence[Type], repeats: int) -> str:
        """Defines a function that takes these after a number, and then the last one some more times."""
        s, name = self.style, self.types.definitions.new_name("gather")

        def step(kind: Type, cursor: str) -> str:
            argument = f"va_arg({cursor}, {kind.promoted or kind.name})"
            read = f"{{ {kind.name} item = {argument}; sum = sum * 31 + {kind.digest('item')}; }}"
            return s.one([read, read, read, f"{argument};", f"if (x & 16) {argument}; else {read}"])

        def handed_over(kind: Type) -> str:
            helper = self.types.definitions.new_name("next")
            self.types.function("u32", helper, "va_list *list, u32 x, u32 sum", step(kind, "*list"), "return sum;")
            return f"sum = {helper}(&list, x, sum);"

        lines = []
        for kind in kinds:
            if s.chance(0.15):
                lines.append(f"{{ va_list copy; va_copy(copy, list); {step(kind, 'copy')} va_end(copy); }}")
            lines.append(s.removable(handed_over(kind) if s.chance(0.2) else step(kind, "list")) or skip(kind))
        if repeats:
            lines.append(f"for (u32 n = x % {repeats + 1}; n--;) {{ {step(kinds[-1], 'list')} }}")
        start, end = "u32 sum = x; va_list list; va_start(list, x);", "va_end(list); return sum;"
        self.types.function("u32", name, "u32 x, ...", start, *lines, end)
        return name


def skip(kind: Type) -> str:
    return f"va_arg(list, {kind.promoted or kind.name});"
