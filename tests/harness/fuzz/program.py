"""Declares and fills the variables that statements use, and folds them all into the output at the end."""

from collections.abc import Set
from pathlib import Path

from .expressions import NUMBERS, POINTERS, Arena, Scope
from .statements import RESULT_TYPES, Function, Statements, indent
from .style import SCALAR_SIZES, Style

PRELUDE = Path(__file__).with_name("prelude.h").read_text()
PARAMETERS = "P first, P second, C cursor, const struct View given, P *slot, u32 depth"


class Program:
    def __init__(self, seed: int, omitted: Set[int] = frozenset()) -> None:
        self.style = s = Style(seed, omitted)
        self.global_arenas: list[Arena] = []
        self.shared_types = [self.element_type() for _ in range(2)] if s.has("workgroup") else []
        count = s.one([1, 1, 2]) if s.has("calls") or s.has("recursion") else 0
        results = s.random.sample(RESULT_TYPES, 2)
        self.functions = [Function(f"f{n}", s.one(results)) for n in range(count)]
        parts = [
            f"// Seed {seed}:{' '.join(sorted(s.features))}",
            f"#define UNIT {s.unit}\n#define WORKGROUP_SIZE {s.workgroup_size}",
            PRELUDE,
            self.globals(),
            *(self.function(index) for index in range(count)),
            self.kernel(),
        ]
        self.text = "\n".join(parts)

    def element_type(self) -> str:
        return self.style.one(["u8", "u16", "u32", "u64"]) if self.style.punning else self.style.unit

    def constants(self, count: int, bits: int) -> str:
        return ", ".join(f"{self.style.random.getrandbits(bits)}u" for _ in range(count))

    def globals(self) -> str:
        s = self.style
        lines = [f"static {function.result} {function.name}({PARAMETERS});" for function in self.functions]
        for index, element in enumerate(self.shared_types):
            lines.append(f"WORKGROUP {element} shared{index}[WORKGROUP_SIZE * {s.stride} / sizeof({element}) + 1];")
            address = f"((u8 *)shared{index} + unpoint_local_id(0) * {s.stride})"
            self.global_arenas.append(Arena(address, s.stride, durable=True))
        if s.has("stored_pointers"):
            lines.append("WORKGROUP P shelf[WORKGROUP_SIZE];\nWORKGROUP C offered[WORKGROUP_SIZE];")
        if s.has("statics"):
            lines.append(f"PRIVATE ALIGNED UNIT state[{24 // s.grain}] = {{{self.constants(2, 8 * s.grain)}}};")
            self.global_arenas.append(Arena("state", 24, durable=True))
        if s.has("constants"):
            lines += [
                f"static const ALIGNED u32 constants[12] = {{{self.constants(12, 32)}}};",
                f"static const ALIGNED u16 others[12] = {{{self.constants(12, 16)}}};",
                "static const C constant_pointers[] = {(C)constants + 1, (C)others, (C)(constants + 6)};",
                'static const char *const names[] = {"one", "three", "seventeen" + 5};',
            ]
        return "\n".join(lines) + "\n"

    def private_storage(self, scope: Scope) -> list[str]:
        """Only some of it has its address taken, so that the rest can keep its type or become values."""
        s = self.style
        lines = []
        for index in range(s.between(1, 2)):
            element = self.element_type()
            size = s.one([16, 24, 40])
            name, length = f"array{index}", size // SCALAR_SIZES[element]
            lines.append(f"__attribute__((aligned(8))) {element} {name}[{length}]; FILL({name}, {length}, v{index});")
            scope.arrays.append((name, length))
            if s.chance(0.6):
                scope.arenas.append(Arena(name, size, scope.in_kernel))
        if s.has("records"):
            lines.append("struct Record record = {.half = v0, .high = v1, .wide = v2, .cells = {v3, v0}};")
            lines.append("union Mixed mixed; FILL(mixed.words, 6, v2);")
            scope.arenas += [Arena(name, 24, scope.in_kernel) for name in ["record.cells", "&mixed"] if s.chance(0.4)]
        return lines

    def pointer_variables(self, code: Statements) -> list[str]:
        fresh = code.fresh_pointer
        lines = [f"P {name} = {fresh()};" for name in POINTERS] + [f"struct View view = {{v3, {fresh()}}};"]
        by_feature = {
            "tables": f"P table[3] = {{{fresh()}, {fresh()}, {fresh()}}};",
            "records": f"record.inner.data = {fresh()};",
            "lists": f"struct Node nodes[3] = {{{{nodes + 1, p0}}, {{nodes + 2, p1}}, {{nodes, {fresh()}}}}};",
            "integers": f"uptr bias = (uptr)v0 << {self.style.one([0, 13, 32])}, hidden = (uptr){fresh()} + bias;",
            "null": f"P maybe = v1 & 64 ? {fresh()} : 0;",
        }
        return lines + [line for feature, line in by_feature.items() if self.style.has(feature)]

    def body(self, code: Statements, start: list[str], statements: str, end: list[str]) -> str:
        counters = "".join(f", {name} = 0" for name in code.counters)
        return "{\n" + indent("\n".join([*start, f"u32 fuel = 4{counters};", statements, *end])) + "\n}\n"

    def function(self, index: int) -> str:
        s, function = self.style, self.functions[index]
        durable = ["first", "second", "given.data", *(["(*slot)"] if s.has("tables") else [])]
        scope = Scope(list(self.global_arenas), [], durable, in_kernel=False)
        code = Statements(s, scope, self.functions if s.has("recursion") else self.functions[:index], function.result)
        start = ["u32 v0 = given.word, v1 = v0 * 0x85ebca6b + depth, v2 = v1 >> 7 ^ v0, v3 = v2 * 0xc2b2ae35;"]
        start += self.private_storage(scope) + self.pointer_variables(code)
        statements = code.region(s.between(1, 3))
        end = [f"*first += {code.variable()};", f"return {code.returned()};"]
        attribute = s.one(["", "", "__attribute__((noinline)) "])
        body = self.body(code, start, statements, end)
        return f"static {attribute}{function.result} {function.name}({PARAMETERS}) {body}"

    def kernel(self) -> str:
        s = self.style
        buffers = [Arena(f"((u8 *){name} + gid * {s.stride})", s.stride, durable=True) for name in "ab"]
        scope = Scope(buffers + self.global_arenas, [], [], in_kernel=True)
        code = Statements(s, scope, self.functions)
        start = [
            "const u32 gid = unpoint_global_id(0), lid = unpoint_local_id(0);",
            "out += 16 * gid;",
            "u32 " + ", ".join(f"{name} = in[4 * gid + {n}]" for n, name in enumerate(NUMBERS)) + ";",
            "C cursor = (C)in + gid;",
        ]
        shared = self.global_arenas[: len(self.shared_types)]
        start += [f"FILL((P){arena.address}, {arena.size // s.grain}, v{n});" for n, arena in enumerate(shared)]
        start += self.private_storage(scope) + self.pointer_variables(code)
        if s.has("stored_pointers"):
            start += [
                "P *parked = (P *)(out + 12);",
                f"parked[0] = {code.fresh_pointer()}, parked[1] = p1, shelf[lid] = p0;",
                f"offered[lid] = (C)(v2 & 8 ? {s.one(buffers).address} : {s.one(buffers + shared).address});",
            ]
        statements = [code.uniform(depth=1) for _ in range(2)]
        if self.functions:
            statements.insert(1, s.removable(code.call()))
        body = self.body(code, start, "\n".join(statements), self.results(code))
        return f"void k(u32 *out, const u32 *in, u32 *a, u32 *b) {body}"

    def results(self, code: Statements) -> list[str]:
        s = self.style
        lines = [f"out[{n}] = {name};" for n, name in enumerate(NUMBERS)]
        lines += [f"DIGEST(out[4], {name}, {length});" for name, length in code.scope.arrays]
        lines += [f"DIGEST(out[5], (P){arena.address}, {arena.size // s.grain});" for arena in self.global_arenas]
        lines += [f"out[{6 + n}] = fold(*{code.pointer(0)});" for n in range(2)]
        if s.has("records"):
            lines += [
                "out[8] = record.byte + record.half + record.low + record.high + record.inner.word;",
                "out[11] = fold(record.wide);",
                "DIGEST(out[9], record.grid[v0 & 1], 3); DIGEST(out[9], record.cells, 24 / sizeof(UNIT));",
                "DIGEST(out[10], mixed.words, 6);",
            ]
        lines = [s.removable(line) for line in lines]
        # Addresses differ between the two sides.
        return [*lines, "parked[0] = parked[1] = 0;"] if s.has("stored_pointers") else lines
