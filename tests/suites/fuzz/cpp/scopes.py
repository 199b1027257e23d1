"""Statements inside lambdas, and in scopes whose every exit runs a destructor."""

from ..c.statements import Statements
from ..c.types import Types
from ..source import braced
from ..style import NUMBERS, POINTERS, Option


class Scopes:
    def __init__(self, code: Statements, types: Types) -> None:
        self.code, self.types, self.style = code, types, code.style

    def declarations(self) -> list[str]:
        return []

    def digests(self) -> list[str]:
        return []

    def options(self, depth: int) -> list[Option]:
        weight = 2 * depth * self.style.may_nest()
        return [(weight, "guards", lambda: self.guarded(depth)), (weight, "lambdas", lambda: self.closure(depth))]

    def guarded(self, depth: int) -> str:
        code, name = self.code, self.types.definitions.new_name("guard")
        guard = f"Guard {name}({code.pointer()}, {code.variable()});"
        return braced(guard, code.region(self.style.between(1, 2), depth - 1))

    def closure(self, depth: int) -> str:
        """What it captures by value is its own state from one call to the next."""
        s, code = self.style, self.code
        outside = code.function, code.enclosing
        code.function, code.enclosing = None, []
        body = code.region(s.between(1, 2), depth - 1)
        code.function, code.enclosing = outside
        copied = s.random.sample([*NUMBERS, *POINTERS, *code.values.values()], s.between(0, 2))
        attribute = "[[gnu::noinline]] " if s.stays_a_call() else ""
        head = f"[{', '.join(['&', *copied])}] {attribute}({s.one(['u32', 'auto'])} turn) mutable"
        function = f"{head} {braced(f'{code.variable()} += turn;', body)}"
        return f"{self.repeater()}({code.below(2)} + 1, {function});"

    def repeater(self) -> str:
        """Defines a template that calls a function object some times."""
        s, name = self.style, self.types.definitions.new_name("repeat")
        parameter, call = s.one([("F f", "f"), ("F &&f", "f"), ("F f", "Callback{f}")])
        body = f"for (u32 n = 0; n < count; n++) {call}(n);"
        text = f"template <class F> {self.types.specifiers()} void {name}(u32 count, {parameter}) {braced(body)}"
        self.types.definitions.add(name, text)
        return name
