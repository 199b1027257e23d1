"""Statements and control flow."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..source import braced
from ..style import NUMBERS, POINTERS, SPAN, Option
from .expressions import ARRAY_LENGTH, Expressions, Scope
from .types import Types, make

SLICE_UPDATES = [
    "units.reverse();",
    "units.swap(0, x as usize % units.len());",
    "units[1..].fill(x as Unit);",
    "units.copy_within(1.., 0);",
    "if let [head, .., tail] = units { *head += *tail; *tail ^= x as Unit; }",
    "for (n, unit) in units.iter_mut().enumerate() { *unit += (x >> (n & 7)) as Unit; }",
    "for pair in units.chunks_exact_mut(2) { pair[0] -= pair[1]; }",
    "let (left, right) = units.split_at_mut(1); core::mem::swap(&mut left[0], &mut right[x as usize % right.len()]);",
]


@dataclass(frozen=True)
class Function:
    name: str
    result: str  # P, or a generated type
    parcel: str  # the generated type of one parameter


class Statements(Expressions):
    def __init__(self, types: Types, scope: Scope, callees: Sequence[Function], function: Function | None) -> None:
        super().__init__(types.style, scope)
        self.types, self.callees = types, callees
        self.function = function  # that `return` would leave
        self.jumps: list[str] = []  # to the loops and blocks around
        self.state_type = types.any(1)
        self.stepper = self.define_stepper()

    def sequence(self, count: int, depth: int) -> str:
        return "\n".join(self.style.removable(self.statement(depth)) for _ in range(count))

    def block(self, depth: int, *start: str, jumps: Sequence[str] = ()) -> str:
        outside, self.jumps = self.jumps, [*self.jumps, *jumps]
        body = self.sequence(self.style.between(1, 2), depth - 1)
        self.jumps = outside
        return braced(*start, body)

    def statement(self, depth: int) -> str:
        s = self.style
        nested = 1.5 * depth * s.may_nest()
        return s.pick(
            [
                (4, "", lambda: f"{self.variable()} {s.one(['+=', '^=', '-='])} {self.number()};"),
                (4, "", self.store),
                (1, "", lambda: f"{s.one(self.scope.arrays)}[{self.index(ARRAY_LENGTH)}] = {self.number()} as Unit;"),
                (4, "", self.pointer_assignment),
                (
                    1,
                    "memory_functions",
                    lambda: f"{self.pointer()}.copy_from({self.pointer()}, {self.index(SPAN // s.grain + 1)});",
                ),
                (3 * bool(self.callees), "", self.call),
                (nested, "", lambda: f"if {self.condition()} {self.block(depth)} else {self.block(depth)}"),
                (nested, "loops", lambda: self.loop(depth)),
                (nested / 2, "match", lambda: self.match(depth)),
                (3 * bool(self.jumps), "", lambda: f"if {self.condition()} {{ {s.one(self.jumps)}; }}"),
                (bool(self.function), "", lambda: f"if {self.condition()} {{ return {self.returned()}; }}"),
                *self.idioms(depth),
            ]
        )

    def idioms(self, depth: int) -> list[Option]:
        """What sets Rust apart."""
        nested = 1.5 * depth * self.style.may_nest()
        return [
            (3, "slices", self.slice_update),
            (2, "iterators", lambda: f"{self.variable()} += {self.iteration()};"),
            (3, "values", self.value_update),
            (3 * self.style.has("values"), "traits", self.dynamic_call),
            (3, "states", lambda: f"{self.variable()} += {self.step()};"),
            (nested, "closures", lambda: self.closure(depth)),
            (nested, "guards", lambda: self.block(depth, f"let _guard = Guard({self.pointer()}, {self.variable()});")),
        ]

    def store(self) -> str:
        scalar, address, suffix = self.access(self.pointer())
        widened = {"f32": "(x & 0xffff)", "u64": "(x as u64 * 0x100000003)"}.get(scalar, "x")
        return f"{{ let x = {self.number()}; {address}.write{suffix}({widened} as {scalar}); }}"

    def pointer_assignment(self) -> str:
        s = self.style
        return s.pick(
            [
                (4, "", lambda: f"{s.one(POINTERS)} = {self.pointer(2)};"),
                (1, "", lambda: "core::mem::swap(&mut p0, &mut p1);"),
                (2, "tables", lambda: f"table[{self.index(3)}] = {self.pointer()};"),
                (1, "tables", lambda: f"table.swap({self.index(3)}, {self.index(3)});"),
                (1, "null", lambda: f"maybe = NonNull::new({self.pointer()}).filter(|_| {self.condition(0)});"),
            ]
        )

    def slice_update(self) -> str:
        return (
            f"{{ let x = {self.number(1)}; let units = {self.slice(mutable=True)}; {self.style.one(SLICE_UPDATES)} }}"
        )

    def value_update(self) -> str:
        kind, name = self.style.one(list(self.scope.values.items()))
        return self.style.pick(
            [
                (2, "", lambda: f"{{ let (x, p) = ({self.number(1)}, {self.pointer()}); {name}.change(x, p); }}"),
                (1, "", lambda: f"{name} = [{name}, {self.value(kind)}][{self.index(2)}];"),
                (1, "", lambda: f"v0 += core::mem::replace(&mut {name}, {make(kind, 'v1', 'p1')}).digest();"),
            ]
        )

    def dynamic_call(self) -> str:
        """The objects are a variable and a temporary, mostly of two types."""
        s, kind = self.style, self.types.any(1)
        start = f"let (x, p) = ({self.variable()}, {self.pointer(0)}); let mut spare = {make(kind, 'x', 'p')};"
        objects = f"let objects: [&mut dyn Machine; 2] = [&mut {s.one(list(self.scope.values.values()))}, &mut spare];"
        use = f"let object = &mut *objects[{self.index(2)}]; v0 += object.step(x, p) + size_of_val(object) as u32;"
        return braced(start, objects, use)

    def define_stepper(self) -> str:
        """The function starts a state afresh when its age is a multiple of 4, and otherwise goes on from it."""
        name, kind = self.types.definitions.new_name("step"), self.state_type
        work = f"if age % 4 == 0 {{ state.write({make(kind, 'x', 'p')}) }} else {{ (*state).change(x, p) }}"
        head = f"{self.types.attribute()}unsafe fn {name}(state: *mut {kind}, age: u32, x: u32, p: P) -> u32"
        self.types.definitions.add(name, f"{head} {braced(work, '(*state).digest()')}")
        return name

    def step(self) -> str:
        """Advances state that its owner neither initializes nor reads."""
        return f"{{ age += 1; {self.stepper}(state.as_mut_ptr(), age - 1, {self.variable()}, {self.pointer(0)}) }}"

    def returned(self) -> str:
        assert self.function
        result, pointer = self.function.result, self.pointer(durable=True)
        if result == "P":
            return pointer
        made = make(result, " + ".join(NUMBERS), pointer)
        return self.either("parcel", made) if result == self.function.parcel else made

    def call(self) -> str:
        s = self.style
        callee = s.one(self.callees)
        alike = [function.name for function in self.callees if function.result == callee.result]
        kind = f"unsafe fn(P, P, u32, u32, {callee.parcel}, &mut [Unit]) -> {callee.result}"
        listed = ", ".join(f"{name} as {kind}" for name in [callee.name, s.one(alike)])
        target = s.pick(
            [(1, "", lambda: callee.name), (2, "function_pointers", lambda: f"[{listed}][{self.index(2)}]")]
        )
        depth = "2" if self.scope.in_kernel else "depth - 1"
        lent = f"&mut {s.one(self.scope.arrays)}[..]"
        arguments = [self.pointer(), self.pointer(), self.variable(), depth, self.value(callee.parcel), lent]
        call = f"{target}({', '.join(arguments)})"
        if receiver := s.one(POINTERS) if callee.result == "P" else self.scope.values.get(callee.result):
            call = f"{receiver} = {call};"
        else:
            call = f"{self.variable()} += {call}.digest();"
        return call if self.scope.in_kernel else f"if depth > 0 && fuel > 0 {{ fuel -= 1; {call} }}"

    def loop(self, depth: int) -> str:
        s, label = self.style, "'" + self.types.definitions.new_name("label")
        leave, count = f"break {label}", s.below(5)
        if s.chance(0.2):
            return f"{label}: {self.block(depth, jumps=[leave])}"
        body = self.block(depth, f"{self.variable()} += turn;", jumps=[leave, f"continue {label}"])
        return f"{label}: for turn in {s.one([f'0..{count}', f'1..={count}', f'(0..{count}).rev()'])} {body}"

    def match(self, depth: int) -> str:
        patterns = self.style.random.sample(["0", "1 | 4", "2..=3", f"5 if {self.condition(0)}"], 2)
        arms = [f"{pattern} => {self.block(min(depth, 1))}" for pattern in [*patterns, "_"]]
        return f"match {self.variable()} % 6 {braced(*arms)}"

    def closure(self, depth: int) -> str:
        """It borrows what it uses. `total` lives from one call to the next, and only the closure reads it."""
        s, name = self.style, self.types.definitions.new_name("repeat")
        parameter, borrow = s.one([("mut f: impl FnMut(u32)", ""), ("f: &mut dyn FnMut(u32)", "&mut ")])
        loop = braced("while count > 0 { count -= 1; f(count); }")
        self.types.definitions.add(name, f"{self.types.attribute()}fn {name}(mut count: u32, {parameter}) {loop}")
        outside = self.function, self.jumps
        self.function, self.jumps = None, []
        body = self.block(depth, f"total = total * 3 + turn; {self.variable()} += total;")
        self.function, self.jumps = outside
        return braced(f"let mut total = {self.variable()};", f"{name}({s.below(2)} + 1, {borrow}|turn| {body});")

    def exchange(self) -> str:
        """Reads what another invocation of the workgroup owns."""
        s = self.style
        other = f"((lid + {self.variable()}) % {s.workgroup_size}) as isize - lid as isize"
        own = s.one(["a", "b", *(["shared"] * 2 if s.has("workgroup") else [])])
        read = self.load(self.into(f"{own}.byte_offset(({other}) * {s.stride})", s.stride))
        return f"unpoint_barrier(); {self.variable()} += {read}; unpoint_barrier();"
