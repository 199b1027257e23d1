"""State that lives from one call to the next, and that its owner neither initializes nor reads."""

from ..style import Option
from .statements import Statements
from .types import Types


class States:
    def __init__(self, code: Statements, types: Types) -> None:
        self.code, self.types, self.style = code, types, code.style
        self.kind = types.any(self.style.one([1, 1, 2]))
        self.stepper = self.define_stepper()
        # A static outlives every frame but the kernel's, and may hold a pointer.
        self.is_static = code.scope.in_kernel and self.kind.trivial and self.style.chance(0.2)
        self.count = self.style.one([1, 1, 2])

    def define_stepper(self) -> str:
        """The function starts a state afresh when its age is a multiple of 4, and otherwise goes on from it."""
        kind, types = self.kind, self.types
        name, parameters = types.definitions.new_name("step"), f"{kind.name} *state, u32 age, u32 x, P p"
        work = f"if (age % 4) {kind.change('(*state)', 'x', 'p')} else *state = {kind.make('x', 'p')};"
        types.function("u32", name, parameters, work, f"return {kind.digest('(*state)')};")
        while self.style.chance(0.3):
            inner, name = name, types.definitions.new_name("step")
            again = self.style.one(["", f"x += {inner}(state, age++, x, p);"])
            types.function("u32", name, parameters, again, f"return {inner}(state, age, x, p) + 1;")
        return name

    def declarations(self) -> list[str]:
        if not self.style.has("states"):
            return []
        storage = "static thread_local " if self.is_static else ""
        return [f"{storage}{self.kind.name} state{n}; u32 age{n} = 0;" for n in range(self.count)]

    def step(self, n: int) -> str:
        return f"{self.stepper}(&state{n}, age{n}++, {self.code.variable()}, {self.code.pointer(0)})"

    def digests(self) -> list[str]:
        return [self.step(n) for n in range(self.count)] if self.style.has("states") else []

    def options(self, depth: int) -> list[Option]:
        return [(3, "states", lambda: f"{self.code.variable()} += {self.step(self.style.between(0, self.count - 1))};")]
