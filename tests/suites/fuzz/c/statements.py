"""Statements and control flow."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from ..source import braced
from ..style import POINTERS, SPAN, Option, Style
from .expressions import Expressions, Scope
from .types import Type

# Both stand in the text until their region is complete.
LABEL, ANY_LABEL = "@label", "@near"
RESULT_TYPES = ["u32", "P", "struct View"]


@dataclass(frozen=True)
class Function:
    name: str
    result: str | Type  # one of RESULT_TYPES, or a generated type
    parcel: Type  # of its last parameter


class Extension(Protocol):
    """More variables for one function, and the statements that use them."""

    def declarations(self) -> list[str]: ...

    def options(self, depth: int) -> list[Option]: ...

    def digests(self) -> list[str]:
        """Numbers that show what has become of the variables. They may have side effects."""


class Statements(Expressions):
    def __init__(self, style: Style, scope: Scope, callees: Sequence[Function], function: Function | None) -> None:
        super().__init__(style, scope)
        self.callees = callees
        self.function = function  # that `return` would leave
        self.extensions: list[Extension] = []
        self.values: dict[Type, str] = {}  # the variables of generated types
        self.counters: list[str] = []
        self.label_count = 0
        self.enclosing: list[str] = []  # "loop" and "switch"

    def region(self, count: int, depth: int = 2) -> str:
        """Statements whose jumps stay among themselves. A jump may land anywhere, even inside a loop or a switch."""
        text = f"{self.sequence(count, depth)}\n{self.label() if self.style.has('goto') else ''}"
        labels = [int(number) for number in re.findall(rf"{LABEL}(\d+)", text)]
        text = re.sub(rf"{ANY_LABEL}(\d+)", lambda match: f"l{nearest(labels, int(match[1]))}", text)
        return text.replace(LABEL, "l")

    def label(self) -> str:
        self.label_count += 1
        return f"{LABEL}{self.label_count}:;"

    def sequence(self, count: int, depth: int) -> str:
        lines = []
        for _ in range(count):
            if self.style.has("goto") and self.style.chance(0.3):
                lines.append(self.label())
            lines.append(self.style.removable(self.statement(depth)))
        return "\n".join(filter(None, lines))

    def block(self, depth: int, inside: str = "") -> str:
        self.enclosing.append(inside)
        body = self.sequence(self.style.between(1, 2), depth - 1)
        self.enclosing.pop()
        return braced(body)

    def counter(self) -> str:
        self.counters.append(f"i{len(self.counters)}")
        return self.counters[-1]

    def statement(self, depth: int) -> str:
        nested = 1.5 * depth * self.style.may_nest()
        return self.style.pick(
            [
                (5, "", lambda: f"{self.variable()} {self.style.one(['+=', '^=', '-='])} {self.number()};"),
                (7, "", lambda: self.store(self.pointer())),
                (2, "", lambda: f"{self.named_place()} = {self.number()};"),
                (6, "", self.pointer_assignment),
                (1.5, "", self.walk),
                (2, "memory_functions", self.memory_function),
                (1, "overlays", lambda: f"{self.overlay(self.pointer())} = {self.number()};"),
                (1, "vectors", self.vector_move),
                (1, "lists", self.list_step),
                (4 * bool(self.callees), "", self.call),
                (nested, "", lambda: self.branch(depth)),
                (nested, "loops", lambda: self.loop(depth)),
                (nested / 2, "switch", lambda: self.switch(depth)),
                *self.jumps(),
                *(option for extension in self.extensions for option in extension.options(depth)),
            ]
        )

    def jumps(self) -> list[Option]:
        def guarded(jump: str) -> str:
            return f"if ({self.condition()}) {jump};"

        def goto() -> str:
            target = f"{ANY_LABEL}{max(self.label_count + self.style.between(-3, 3), 0)}"
            return f"if (fuel && {self.condition()}) {{ fuel--; goto {target}; }}"

        return [
            (3.5, "goto", goto),
            (2 * any(self.enclosing), "", lambda: guarded("break")),
            (2 * ("loop" in self.enclosing), "", lambda: guarded("continue")),
            (bool(self.function), "", lambda: guarded(f"return {self.returned()}")),
        ]

    def returned(self) -> str:
        assert self.function
        result = self.function.result
        if result == "u32":
            return f"v0 + v1 * 3 + (v2 ^ v3) + {self.number(1)}"
        pointer = self.pointer(durable=True)
        if isinstance(result, Type):
            made = result.make("v0 + v1 + (v2 ^ v3)", pointer)
            return f"{self.condition(0)} ? parcel : {made}" if result == self.function.parcel else made
        return pointer if result == "P" else f"(struct View){{v0 + v1 + (v2 ^ v3), {pointer}}}"

    def value(self, kind: Type) -> str:
        if kind in self.values and self.style.chance(0.7):
            return self.values[kind]
        return kind.make(self.variable(), self.pointer(0))

    def pointer_assignment(self) -> str:
        s = self.style
        return s.pick(
            [
                (4, "", lambda: f"{s.one(POINTERS)} = {self.pointer(2)};"),
                (1, "", lambda: f"cursor = {self.readable()};"),
                (1, "", lambda: "{ P spare = p0; p0 = p1; p1 = spare; }"),
                (2, "tables", lambda: f"table[{self.below(3)}] = {self.pointer()};"),
                (0.5, "tables", lambda: f"__builtin_memmove(table, table + 1, sizeof(P) * ({self.below(3)}));"),
                (3 * s.has("tables"), "disguises", self.disguised_copy),
                (not self.scope.in_kernel, "tables", lambda: f"*slot = {self.pointer(durable=True)};"),
                (1, "records", lambda: f"{s.one(['view.data', 'record.inner.data'])} = {self.pointer()};"),
                (1, "records", lambda: s.one(["view = record.inner;", "record.inner = view;"])),
                (1, "lists", lambda: f"nodes[{self.below(3)}].next->data = {self.pointer()};"),
                (1, "integers", lambda: f"hidden = (uptr){self.pointer()} + bias;"),
                (1, "null", lambda: f"maybe = {self.condition()} ? {self.pointer()} : 0;"),
                (2 * self.scope.in_kernel, "stored_pointers", lambda: f"{self.stored_pointer()} = {self.pointer()};"),
            ]
        )

    def disguised_copy(self) -> str:
        """Reads a pointer from memory as an integer, or writes one there."""
        s = self.style
        cells = [f"((any_uptr *)table)[{self.below(3)}]" for _ in range(2)]
        address = self.disguised(s.one([cells[0], f"(uptr){self.pointer(0)}"]))
        return s.one([f"{cells[1]} = {address};", f"{s.one(POINTERS)} = (P){address};"])

    def walk(self) -> str:
        """Steps a pointer through a span, forwards or backwards."""
        s, v = self.style, self.variable()
        start = f"P base = {self.pointer()}, end = base + {self.below(SPAN // s.grain + 1)};"
        body = s.one([f"{v} = {v} * 33 + (u32)*at;", f"*at += {v};", "*at ^= cursor[at - base];"])
        if s.chance(0.5):
            return f"{{ {start} for (P at = base; at {s.one(['<', '!='])} end; at++) {body} }}"
        return f"{{ {start} for (P at = end; at > base;) {{ at--; {body} }} }}"

    def memory_function(self) -> str:
        s = self.style
        skip = s.between(0, 5) if s.punning else 0
        to = f"(u8 *){self.pointer()} + {skip}"
        length = self.below(SPAN - skip + 1) if s.punning else f"{s.grain} * ({self.below(SPAN // s.grain + 1)})"
        staged = f"u8 spare[{SPAN}]; u32 n = {length}; __builtin_memcpy(spare, {self.readable()}, n);"
        return s.one(
            [
                f"__builtin_memmove({to}, {self.readable()}, {length});",
                f"__builtin_memset({to}, {self.variable()}, {length});",
                f"{{ {staged} __builtin_memcpy({to}, spare, n); }}",
            ]
        )

    def vector_move(self) -> str:
        s = self.style
        vector, lanes = s.one([("u8x4", 4), ("u8x16", 16), ("u16x2", 2), ("u16x8", 8), ("u32x4", 4), ("u64x2", 2)])
        update = f"x[{self.below(lanes)}] ^= {self.variable()};"
        return f"{{ {vector} x = *({vector} *){self.readable()}; {update} *({vector} *){self.pointer()} = x + x; }}"

    def list_step(self) -> str:
        if self.style.chance(0.5):
            return f"nodes[{self.below(3)}].next = nodes + {self.below(3)};"
        start = f"struct Node *node = nodes + {self.below(3)};"
        return f"{{ {start} for (u32 n = {self.below(5)}; n--; node = node->next) {self.store('node->data')} }}"

    def call(self) -> str:
        s = self.style
        callee = s.one(self.callees)
        alike = [function.name for function in self.callees if function.result == callee.result]
        listed = f"__typeof__(&{callee.name}) targets[] = {{{', '.join(alike)}}};"

        def overwritten() -> str:
            return f"{listed} ((any_uptr *)targets)[0] = {self.disguised(f'(uptr){s.one(alike)}')};"

        setup, target = s.pick(
            [
                (2, "", lambda: ("", callee.name)),
                (1, "function_pointers", lambda: ("", f"({self.condition(0)} ? {callee.name} : {s.one(alike)})")),
                (2, "function_pointers", lambda: (listed, f"targets[{self.below(len(alike))}]")),
                (1, "disguises", lambda: (overwritten(), f"targets[{self.below(len(alike))}]")),
            ]
        )
        first = self.pointer()
        second = first if s.chance(0.2) else self.pointer()
        slot = f"table + {self.below(3)}" if s.has("tables") else "0"
        depth = "2" if self.scope.in_kernel else "depth - 1"
        view = f"(struct View){{{self.variable()}, {self.pointer(0)}}}"
        arguments = f"{first}, {second}, {self.readable(0)}, {view}, {slot}, {depth}, {self.value(callee.parcel)}"
        receivers: dict[str | Type, str] = {"u32": f"{self.variable()} +=", "P": f"{s.one(POINTERS)} ="}
        receivers["struct View"] = "view ="
        receivers.update((kind, f"{name} =") for kind, name in self.values.items())
        call = f"{setup} {receivers[callee.result]} {target}({arguments});".lstrip()
        if callee.result == "struct View":
            call += f" {self.variable()} ^= view.word; {s.one(POINTERS)} = view.data;"
        return f"{{ {call} }}" if self.scope.in_kernel else f"if (depth && fuel) {{ fuel--; {call} }}"

    def branch(self, depth: int) -> str:
        text = f"if ({self.condition()}) {self.block(depth)}"
        return f"{text} else {self.block(depth)}" if self.style.chance(0.5) else text

    def loop(self, depth: int) -> str:
        i, limit, body = self.counter(), self.below(5), self.block(depth, "loop")
        return self.style.one(
            [
                f"for ({i} = 0; {i} < {limit}; {i}++, {self.variable()} += {i}) {body}",
                f"{i} = 0;\ndo {body} while (++{i} < {limit});",
                f"{i} = 0;\nwhile ({i}++ < 3 && {self.condition()}) {body}",
            ]
        )

    def switch(self, depth: int) -> str:
        s = self.style
        labels = s.random.sample([*(f"case {n}" for n in range(5)), "default"], s.between(2, 4))
        arms = [f"{label}: {self.block(min(depth, 1), 'switch')}{s.one(['', ' break;'])}" for label in labels]
        return "\n".join([f"switch ({self.variable()} % 6) {{", *arms, "}"])

    def neighbour_read(self) -> str:
        """Reads what another invocation of the workgroup owns."""
        s = self.style
        other = f"((lid + {self.variable()}) % {s.workgroup_size})"
        owner = s.pick(
            [
                (1, "", lambda: f"((u8 *){s.one('ab')} + (gid - lid + {other}) * {s.stride})"),
                (3, "workgroup", lambda: f"((u8 *)shared{s.between(0, 1)} + {other} * {s.stride})"),
            ]
        )
        pointer = s.pick(
            [(2, "", lambda: self.into(owner, s.stride, "C")), (1, "stored_pointers", lambda: f"offered[{other}]")]
        )
        return f"{self.variable()} += {self.load(pointer)};"

    def uniform(self, depth: int) -> str:
        """Code that all invocations of a workgroup reach together."""
        s = self.style
        word = f"in[unpoint_group_id(0) + {s.between(0, 99)}]"

        def exchange() -> str:
            reads = [s.removable(self.neighbour_read()) for _ in range(s.between(1, 2))]
            return "\n".join(["unpoint_barrier();", *reads, s.one(["unpoint_barrier();", "synchronize();"])])

        def body() -> str:
            return braced(self.uniform(depth - 1), exchange())

        def loop() -> str:
            i = self.counter()
            return f"for ({i} = 0; {i} <= {word} % 3; {i}++) {body()}"

        text = s.pick(
            [
                (4, "", lambda: self.region(s.between(1, 3))),
                (2 * depth, "barriers", exchange),
                (depth, "barriers", loop),
                (depth, "barriers", lambda: f"if ({word} & 1) {body()} else {body()}"),
            ]
        )
        return s.removable(text)


def nearest(labels: Sequence[int], number: int) -> int:
    return min(labels, key=lambda label: abs(label - number))
