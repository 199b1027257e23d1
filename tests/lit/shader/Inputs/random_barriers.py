"""Runs random control flow with barriers in it, and compares with an interpreter.

Each invocation folds the path that it takes into a hash, which barriers must not change. As WGSL, the run also shows
that Dawn can prove every barrier uniform.

Usage: random_barriers.py UNPOINT FOLDER TARGET FIRST_SEED LAST_SEED
"""

import itertools
import json
import random
import struct
import sys
from pathlib import Path

from harness.kernel import Kernel, launch
from harness.process import call
from harness.targets import TARGETS

GROUP, GROUPS, FUNCTIONS, MASK = 8, 3, 6, 2**32 - 1


class Generator:
    """Statements are tuples. A source is `lane`, `group`, `hash`, `argument` or a local."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = itertools.count()
        self.functions = []
        for _ in range(FUNCTIONS):
            self.uniformity = self.random.choice([0.3, 0.7, 0.95])
            self.barriers = self.random.choice([0, 1, 3, 3])
            body = self.block(3, ["group", "argument", "a", "b"], in_loop=False, may_jump=False)
            self.functions.append([*body, ("return", self.random.choice("ab"))])

    def source(self, sources):
        return self.random.choice(sources if self.random.random() < self.uniformity else ["lane", "hash"])

    def block(self, depth, sources, in_loop, may_jump=True):
        statements = [self.statement(depth, sources, in_loop) for _ in range(self.random.randint(0, depth + 2))]
        if may_jump and self.random.random() < 0.3:
            kind = self.random.choice(["return", "break", "break", "continue"] if in_loop else ["return"])
            statements.append((kind, self.source(sources)))
        return statements

    def statement(self, depth, sources, in_loop):
        kinds = (
            ["mix", "mix", "set"]
            + ["barrier"] * self.barriers
            + ["if", "if", "if", "switch", "loop", "loop"] * (depth > 0)
        )
        kind = self.random.choice(kinds + ["call"] * (depth == 3 and bool(self.functions)))
        source, number = self.source(sources), self.random.randint(1, 3)
        if kind == "if":
            other = self.block(depth - 1, sources, in_loop) if self.random.random() < 0.4 else []
            return kind, source, number, self.block(depth - 1, sources, in_loop), other
        if kind == "switch":
            return kind, source, [self.block(depth - 1, sources, False) for _ in range(3)]
        if kind == "loop":
            counter = f"i{next(self.names)}"
            return kind, source, counter, self.block(depth - 1, [*sources, counter], True, may_jump=False)
        if kind == "call":
            return kind, source, self.random.randrange(min(len(self.functions), 3)), self.random.choice("ab")
        return kind, source, number, self.random.choice("ab")


class Writer:
    def __init__(self, functions):
        self.names = itertools.count()
        self.lines = ["storage @out: u32[] binding(0, 0)", "private @hash: u32 = [1]"]
        for index, body in enumerate(functions):
            self.lines += [f"function @f{index}(%argument: u32): u32 {{", "local $a: u32", "local $b: u32"]
            self.lines += ["store $a, 0", "store $b, 1"]
            self.block(body)
            self.lines.append("}")
        self.lines.append(f"compute @walk size({GROUP}, 1, 1) {{")
        for index in range(len(functions)):
            self.mix(self.value(f"call @f{index}, {self.read('group')}"), 0)
        self.lines += [f"store @out[{self.value('global_id 0')}], {self.read('hash')}", "}"]

    def value(self, operation):
        name = f"%{next(self.names)}"
        self.lines.append(f"{name} = {operation}")
        return name

    def read(self, source):
        special = {"lane": "local_id 0", "group": "group_id 0", "hash": "load @hash", "argument": "add %argument, 0"}
        return self.value(special.get(source, f"load ${source}"))

    def mix(self, value, number):
        scaled = self.value(f"mul {self.read('hash')}, 31")
        self.lines.append(f"store @hash, {self.value(f'add {self.value_plus(value, number)}, {scaled}')}")

    def value_plus(self, value, number):
        return self.value(f"add {value}, {number}")

    def nested(self, head, statements):
        self.lines.append(f"{head} {{")
        self.block(statements)
        self.lines.append("}")

    def block(self, statements):
        for kind, source, *rest in statements:
            value = self.read(source)
            low = self.value(f"and {value}, 3")
            if kind == "mix":
                self.mix(value, rest[0])
            elif kind == "set":
                self.lines.append(f"store ${rest[1]}, {self.value_plus(value, rest[0])}")
            elif kind == "barrier":
                self.lines.append("barrier")
                self.mix(value, 0)
            elif kind == "call":
                self.lines.append(f"store ${rest[1]}, {self.value(f'call @f{rest[0]}, {value}')}")
            elif kind == "if":
                self.nested(f"if {self.value(f'ult {low}, {rest[0]}')}", rest[1])
                self.nested(f"{self.lines.pop()} else", rest[2])
            elif kind == "switch":
                self.lines.append(f"switch {low}")
                for head, arm in zip(["case 0", "case 1, 3", "default"], rest[0], strict=True):
                    self.nested(head, arm)
            elif kind == "loop":
                self.loop(low, *rest)
            else:
                self.lines.append(f"return {value}" if kind == "return" else kind)

    def loop(self, bound, counter, body):
        self.lines += [f"local ${counter}: u32", f"store ${counter}, 0", "loop {"]
        turn = self.read(counter)
        self.lines.append(f"if {self.value(f'eq {turn}, {bound}')} {{ break }}")
        self.lines.append(f"store ${counter}, {self.value_plus(turn, 1)}")
        self.block(body)
        self.lines.append("}")


class Invocation:
    def __init__(self, functions, group, lane):
        self.functions, self.state = functions, {"group": group, "lane": lane, "hash": 1}
        for index in range(len(functions)):
            self.mix(self.call(index, group))

    def mix(self, value):
        self.state["hash"] = (self.state["hash"] * 31 + value) & MASK

    def call(self, index, argument):
        return self.block(self.functions[index], {"argument": argument, "a": 0, "b": 1})[1]

    def block(self, statements, frame):
        """Returns the jump that left the block, if one did."""
        for kind, source, *rest in statements:
            value, jump = (self.state | frame)[source], None
            if kind in ("mix", "barrier"):
                self.mix(value + (rest[0] if kind == "mix" else 0))
            elif kind == "set":
                frame[rest[1]] = (value + rest[0]) & MASK
            elif kind == "call":
                frame[rest[1]] = self.call(rest[0], value)
            elif kind == "if":
                jump = self.block(rest[1] if value & 3 < rest[0] else rest[2], frame)
            elif kind == "switch":
                jump = self.block(rest[0][(0, 1, 2, 1)[value & 3]], frame)
            elif kind == "loop":
                jump = self.loop(value & 3, *rest, frame)
            else:
                jump = kind, value
            if jump:
                return jump
        return None

    def loop(self, bound, counter, body, frame):
        for turn in range(bound):
            frame[counter] = turn + 1
            jump = self.block(body, frame)
            if jump and jump[0] != "continue":
                return jump if jump[0] == "return" else None
        return None


def check(unpoint, folder, target, seed):
    functions = Generator(seed).functions
    source, shader = folder / "source.sir", folder / f"kernel{TARGETS[target].extension}"
    source.write_text("\n".join(Writer(functions).lines))
    call("compile", unpoint, "compile", source, "--verify-each", "-o", shader, "--reflect", folder / "kernel.json")
    (entry,) = json.loads((folder / "kernel.json").read_text())["entries"]
    entry["args"] = [{"kind": "buffer", "set": 0, "binding": 0, "access": "read_write"}]
    kernel = Kernel(target, TARGETS[target].prepare(shader, entry), entry)
    (data,) = launch(kernel, [bytes(4 * GROUP * GROUPS)], (GROUPS, 1, 1), "lavapipe")
    expected = [Invocation(functions, group, lane).state["hash"] for group in range(GROUPS) for lane in range(GROUP)]
    assert list(struct.unpack(f"<{len(expected)}I", data)) == expected, f"seed {seed} differs"


if __name__ == "__main__":
    unpoint, folder, target, first, last = sys.argv[1:]
    Path(folder).mkdir(parents=True, exist_ok=True)
    for seed in range(int(first), int(last) + 1):
        print("seed", seed, flush=True)
        check(unpoint, Path(folder), target, seed)
