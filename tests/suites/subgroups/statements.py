"""Random control flow around subgroup operations, as C and as a model that runs a subgroup's lanes in step."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field

from . import operations
from .operations import WORD

Lanes = set[int]


@dataclass
class Subgroup:
    words: dict[int, int]  # each lane's `a`
    size: int
    id: int
    group: int
    departed: dict[str, Lanes] = field(default_factory=dict)  # by `break`, `continue` or `return`

    def mix(self, results: dict[int, int]) -> None:
        for lane, result in results.items():
            word = (self.words[lane] + result) * 0x2C1B3C6D & WORD
            self.words[lane] = word ^ word >> 15


@dataclass(frozen=True)
class Statement:
    lines: list[str]
    run: Callable[[Subgroup, Lanes], Lanes]  # gives the lanes that go on to the next statement


MIX = "static uint32_t mix(uint32_t a, uint32_t b) { a = (a + b) * 0x2c1b3c6d; return a ^ a >> 15; }"
# The subgroups of a workgroup touch different elements, so their own barrier is enough.
PASS_THROUGH_MEMORY = """UNPOINT_WORKGROUP uint32_t tile[128];
HELPER uint32_t through_memory(uint32_t a) {
  uint32_t first = unpoint_subgroup_first(unpoint_local_index());
  tile[unpoint_local_index()] = a;
  unpoint_subgroup_barrier();
  a = tile[first];
  unpoint_subgroup_barrier();
  return a;
}"""
LOCALS = "const uint32_t lane = unpoint_subgroup_lane(), size = unpoint_subgroup_size();"

# What steers: each is a word that differs between lanes, between subgroups, or only between workgroups.
SELECTORS: list[tuple[str, Callable[[Subgroup, int], int]]] = [
    ("(a >> 7)", lambda subgroup, lane: subgroup.words[lane] >> 7),
    ("(a >> 19)", lambda subgroup, lane: subgroup.words[lane] >> 19),
    ("(lane / 3)", lambda _, lane: lane // 3),
    ("(unpoint_subgroup_id() + 1)", lambda subgroup, _: subgroup.id + 1),
    ("(unpoint_group_id(0) + 2)", lambda subgroup, _: subgroup.group + 2),
]


def indented(statement: Statement) -> list[str]:
    return [f"  {line}" for line in statement.lines]


def sequence(statements: list[Statement]) -> Statement:
    def run(subgroup: Subgroup, lanes: Lanes) -> Lanes:
        for statement in statements:
            lanes = statement.run(subgroup, lanes) if lanes else lanes
        return lanes

    return Statement([line for statement in statements for line in statement.lines], run)


def mixing(operation: operations.Operation) -> Statement:
    def run(subgroup: Subgroup, lanes: Lanes) -> Lanes:
        words = {lane: subgroup.words[lane] for lane in sorted(lanes)}
        subgroup.mix({lane: operation.model(words, lane, subgroup.size) for lane in lanes})
        return lanes

    return Statement([f"a = mix(a, {operation.text});"], run)


def catching(kind: str, statement: Statement, subgroup: Subgroup, lanes: Lanes) -> Lanes:
    """Runs a statement, at whose end those who left it by this kind of jump rejoin."""
    outer, subgroup.departed[kind] = subgroup.departed.get(kind, set()), set()
    lanes = statement.run(subgroup, lanes) | subgroup.departed[kind]
    subgroup.departed[kind] = outer
    return lanes


class Writer:
    def __init__(self, generator: random.Random) -> None:
        self.generator = generator
        self.definitions = [operations.PRELUDE, MIX, PASS_THROUGH_MEMORY]
        self.names = 0

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def block(self, depth: int, in_loop: bool, length: int = 0) -> Statement:
        kinds: list[Callable[[int, bool], Statement]]
        kinds = [self.operation, self.branch, self.switch, self.loop, self.jump, self.call]
        weights = [4, 2, 1, 2, 3 if in_loop else 1, 1] if depth else [3, 0, 0, 0, in_loop, 0]
        chosen = self.generator.choices(kinds, weights, k=length or self.generator.randint(1, 2))
        return sequence([kind(max(depth - 1, 0), in_loop) for kind in chosen])

    def operation(self, _depth: int = 0, _in_loop: bool = False) -> Statement:
        if self.generator.random() < 0.1:
            return mixing(operations.Operation("through_memory(a)", lambda words, *_: words[min(words)]))
        return mixing(operations.choose(self.generator))

    def choice(self, arms: list[Statement], modulus: int) -> tuple[str, Callable[[Subgroup, Lanes], Lanes]]:
        """The last arm takes all remainders that have no other."""
        text, selector = self.generator.choice(SELECTORS)

        def run(subgroup: Subgroup, lanes: Lanes) -> Lanes:
            chosen = {lane: min(selector(subgroup, lane) % modulus, len(arms) - 1) for lane in lanes}
            return set().union(
                *(
                    arm.run(subgroup, {lane for lane in lanes if chosen[lane] == index})
                    for index, arm in enumerate(arms)
                )
            )

        return f"{text} % {modulus}", run

    def branch(self, depth: int, in_loop: bool) -> Statement:
        arms = [self.block(depth, in_loop), self.generator.choice([sequence([]), self.block(depth, in_loop)])]
        text, run = self.choice(arms, 2)
        return Statement([f"if ({text} == 0) {{", *indented(arms[0]), "} else {", *indented(arms[1]), "}"], run)

    def switch(self, _depth: int, _in_loop: bool) -> Statement:
        arms = [sequence([self.operation()]) for _ in range(3)]
        text, run = self.choice(arms, 4)
        labels = ["case 0:", "case 1:", "default:"]
        cases = [line for label, arm in zip(labels, arms, strict=True) for line in [label, *indented(arm), "  break;"]]
        return Statement([f"switch ({text}) {{", *cases, "}"], run)

    def jump(self, _depth: int, in_loop: bool) -> Statement:
        """An operation may come just before it, and the jump may be put off by a flag."""
        kind = self.generator.choice(["break", "break", "continue", "return"] if in_loop else ["return"])
        before = sequence([self.operation()] if self.generator.random() < 0.6 else [])

        def depart(subgroup: Subgroup, lanes: Lanes) -> Lanes:
            subgroup.departed[kind] |= before.run(subgroup, lanes)
            return set()

        text, run = self.choice([Statement([], depart), sequence([])], 5 if kind == "return" else 3)
        jump = "return a;" if kind == "return" else f"{kind};"
        if self.generator.random() < 0.7:
            return Statement([f"if ({text} == 0) {{", *indented(before), f"  {jump}", "}"], run)
        flag = self.name("flag")
        setting = [f"int {flag} = 0;", f"if ({text} == 0) {{", *indented(before), f"  {flag} = 1;", "}"]
        return Statement([*setting, f"if ({flag}) {jump}"], run)

    def loop(self, depth: int, _in_loop: bool) -> Statement:
        body, counter = self.block(depth, True, self.generator.randint(1, 3)), self.name("turns")
        bounds: list[tuple[str, Callable[[Subgroup, int], int]]] = [*SELECTORS, ("3", lambda *_: 3)]
        text, selector = self.generator.choice(bounds)

        def turn(subgroup: Subgroup, lanes: Lanes) -> Lanes:
            counts = {lane: selector(subgroup, lane) % 4 for lane in lanes}
            finished: Lanes = set()
            for count in range(4):
                finished |= {lane for lane in lanes if counts[lane] == count}
                lanes = catching("continue", body, subgroup, lanes - finished)
            return finished

        head = f"for (uint32_t {counter} = {text} % 4; {counter}; {counter}--) {{"
        whole = Statement([], turn)
        return Statement([head, *indented(body), "}"], lambda *state: catching("break", whole, *state))

    def function(self, name: str, body: Statement) -> Callable[[Subgroup, Lanes], Lanes]:
        head = f"{self.generator.choice(['HELPER', 'static'])} uint32_t {name}(uint32_t a) {{"
        self.definitions.append("\n".join([head, f"  {LOCALS}", *indented(body), "  return a;", "}"]))
        return lambda *state: catching("return", body, *state)

    def call(self, depth: int, _in_loop: bool) -> Statement:
        name = self.name("helper")
        return Statement([f"a = {name}(a);"], self.function(name, self.block(depth, False, 2)))
