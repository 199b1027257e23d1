"""Declares and fills the variables that statements use, and folds them all into the output at the end."""

from collections.abc import Mapping, Set
from pathlib import Path
from typing import ClassVar

from ..source import Definitions, braced
from ..style import NUMBERS, POINTERS, SCALAR_SIZES, Style
from .expressions import Arena, Scope
from .statements import RESULT_TYPES, Extension, Function, Statements
from .states import States
from .types import Type, Types
from .values import Values


class CProgram:
    FILE_NAME = "program.c"
    PRELUDE = Path(__file__).with_name("prelude.h").read_text()
    TYPES = Types
    FEATURES: ClassVar[Mapping[str, float]] = {
        **dict.fromkeys(["workgroup", "barriers", "statics", "constants", "records", "overlays", "vectors"], 1),
        **dict.fromkeys(["memory_functions", "tables", "lists", "integers", "stored_pointers", "null", "wide"], 1),
        **dict.fromkeys(["calls", "function_pointers", "goto", "switch", "loops", "states", "variadics"], 1),
        **{"recursion": 0.6, "disguises": 0.7, "doubles": 0.5, "bit_ints": 0.6, "values": 1.4, "noinline": 1.6},
    }

    def __init__(self, seed: int, omitted: Set[int] = frozenset()) -> None:
        self.style = s = Style(seed, omitted, self.FEATURES)
        self.definitions = Definitions()
        self.types = self.TYPES(s, self.definitions)
        self.value_types = [self.types.aggregate() for _ in range(s.between(1, 2) * s.has("values"))]
        self.global_arenas: list[Arena] = []
        self.shared_types = [self.element_type() for _ in range(2)] if s.has("workgroup") else []
        self.functions = self.signatures()
        variables = self.globals()
        for function in self.functions:
            self.definitions.add(function.name, f"static {prototype(function)};")
        for index, function in enumerate(self.functions):
            self.definitions.add(function.name, self.function(index))
        kernel = self.kernel()
        parts = [
            f"// Seed {seed}:{' '.join(sorted(s.features))}",
            f"#define UNIT {s.unit}\n#define WORKGROUP_SIZE {s.workgroup_size}",
            self.PRELUDE,
            variables,
            *self.definitions.needed_by(kernel),
            kernel,
        ]
        self.text = "\n".join(parts)

    def signatures(self) -> list[Function]:
        s = self.style
        count = s.one([1, 1, 2]) if s.has("calls") or s.has("recursion") else 0
        possible: list[str | Type] = [*RESULT_TYPES, *self.value_types, *self.value_types]
        results = s.random.sample(possible, 2)
        parcel = s.one(self.value_types) if self.value_types else self.types.scalar()
        return [Function(f"f{n}", s.one(results), parcel) for n in range(count)]

    def extensions(self, code: Statements) -> list[Extension]:
        return [Values(code, self.types, self.value_types), States(code, self.types)]

    def extend(self, code: Statements) -> list[str]:
        """Returns the declarations that the extensions need."""
        code.extensions = self.extensions(code)
        return [line for extension in code.extensions for line in extension.declarations()]

    def digests(self, code: Statements, total: str) -> list[str]:
        digests = [digest for extension in code.extensions for digest in extension.digests()]
        return [self.style.removable(f"{total} = {total} * 31 + {digest};") for digest in digests]

    def element_type(self) -> str:
        return self.style.one(["u8", "u16", "u32", "u64"]) if self.style.punning else self.style.unit

    def constants(self, count: int, bits: int) -> str:
        return ", ".join(f"{self.style.random.getrandbits(bits)}u" for _ in range(count))

    def globals(self) -> str:
        s = self.style
        lines = []
        for index, element in enumerate(self.shared_types):
            lines.append(f"WORKGROUP {element} shared{index}[WORKGROUP_SIZE * {s.stride} / sizeof({element}) + 1];")
            address = f"((u8 *)shared{index} + unpoint_local_id(0) * {s.stride})"
            self.global_arenas.append(Arena(address, s.stride, durable=True))
        if s.has("stored_pointers"):
            lines.append("WORKGROUP P shelf[WORKGROUP_SIZE];\nWORKGROUP C offered[WORKGROUP_SIZE];")
        if s.has("statics"):
            lines.append(
                f"static thread_local ALIGNED UNIT own[{24 // s.grain}] = {{{self.constants(2, 8 * s.grain)}}};"
            )
            self.global_arenas.append(Arena("own", 24, durable=True))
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
            fields = ".half = (u16)v0, .high = (i32)v1, .wide = v2, .cells = {(UNIT)v3, (UNIT)v0}"
            lines.append(f"struct Record record = {{{fields}}};")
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
        return braced(*start, f"u32 fuel = 4{counters};", statements, *end) + "\n"

    def function(self, index: int) -> str:
        s, function = self.style, self.functions[index]
        durable = ["first", "second", "given.data", *(["(*slot)"] if s.has("tables") else [])]
        scope = Scope(list(self.global_arenas), [], durable, in_kernel=False)
        code = Statements(s, scope, self.functions if s.has("recursion") else self.functions[:index], function)
        start = [
            f"u32 v0 = given.word + {function.parcel.digest('parcel')}, v1 = v0 * 0x85ebca6b + depth;",
            "u32 v2 = v1 >> 7 ^ v0, v3 = v2 * 0xc2b2ae35;",
        ]
        start += self.private_storage(scope) + self.pointer_variables(code) + self.extend(code)
        statements = code.region(s.between(1, 3))
        end = [*self.digests(code, "v0"), f"*first += {code.variable()};", f"return {code.returned()};"]
        body = self.body(code, start, statements, end)
        return f"{self.types.specifiers()} {prototype(function)} {body}"

    def kernel(self) -> str:
        s = self.style
        buffers = [Arena(f"((u8 *){name} + gid * {s.stride})", s.stride, durable=True) for name in "ab"]
        scope = Scope(buffers + self.global_arenas, [], [], in_kernel=True)
        code = Statements(s, scope, self.functions, None)
        start = [
            "const u32 gid = unpoint_global_id(0), lid = unpoint_local_id(0);",
            "out += 16 * gid;",
            "u32 " + ", ".join(f"{name} = in[4 * gid + {n}]" for n, name in enumerate(NUMBERS)) + ";",
            "C cursor = (C)in + gid;",
        ]
        shared = self.global_arenas[: len(self.shared_types)]
        start += [f"FILL((P){arena.address}, {arena.size // s.grain}, v{n});" for n, arena in enumerate(shared)]
        start += self.private_storage(scope) + self.pointer_variables(code) + self.extend(code)
        if s.has("stored_pointers"):
            start += [
                "P *parked = (P *)(out + 12);",
                f"parked[0] = {code.fresh_pointer()}, parked[1] = p1, shelf[lid] = p0;",
                f"offered[lid] = (C)(v2 & 8 ? {s.one(buffers).address} : {s.one(buffers + shared).address});",
            ]
        # What the program has declared, it uses at least once.
        statements = [s.removable(code.call())] if self.functions else []
        for extension in code.extensions:
            if options := s.allowed(extension.options(depth=1)):
                statements.append(s.removable(s.pick(options)))
        statements += [code.uniform(depth=1) for _ in range(2)]
        s.random.shuffle(statements)
        body = self.body(code, start, "\n".join(statements), self.results(code))
        return f"EXTERN void k(u32 *out, const u32 *in, u32 *a, u32 *b) {body}"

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
        lines = [s.removable(line) for line in lines] + self.digests(code, "out[6]")
        # Addresses differ between the two sides.
        return [*lines, "parked[0] = parked[1] = 0;"] if s.has("stored_pointers") else lines


def prototype(function: Function) -> str:
    result = function.result.name if isinstance(function.result, Type) else function.result
    parameters = "P first, P second, C cursor, const struct View given, P *slot, u32 depth"
    return f"{result} {function.name}({parameters}, {function.parcel.name} parcel)"
