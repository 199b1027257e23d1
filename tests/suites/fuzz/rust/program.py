"""Declares and fills the variables that statements use, and folds them all into the output at the end."""

from collections.abc import Set
from pathlib import Path

from ..source import Definitions, braced
from ..style import NUMBERS, POINTERS, Style
from .expressions import ARRAY_LENGTH, Scope
from .statements import Function, Statements
from .types import Types, make

PRELUDE = Path(__file__).with_name("prelude.rs").read_text()
FEATURES = {
    **dict.fromkeys(["tables", "null", "memory_functions", "calls", "function_pointers", "loops", "match"], 1.0),
    **dict.fromkeys(["slices", "iterators", "closures", "guards", "states"], 1.0),
    **dict.fromkeys(["workgroup", "barriers", "recursion", "disguises", "doubles"], 0.5),
    **{"values": 2, "traits": 1.3, "noinline": 1.6},
}


class RustProgram:
    FILE_NAME = "program.rs"

    def __init__(self, seed: int, omitted: Set[int] = frozenset()) -> None:
        self.style = s = Style(seed, omitted, FEATURES)
        definitions = Definitions()
        self.types = Types(s, definitions)
        self.value_types = [self.types.aggregate() for _ in range(s.between(1, 2) * s.has("values"))]
        count = s.one([1, 1, 2]) if s.has("calls") or s.has("recursion") else 0
        passed = self.value_types or [self.types.scalar()]
        parcel = s.one(passed)
        self.functions = [Function(f"f{n}", s.one(["P", *passed, *passed]), parcel) for n in range(count)]
        for index, function in enumerate(self.functions):
            definitions.add(function.name, self.function(index))
        shared = f"[Unit; {s.workgroup_size * s.stride // s.grain}]"
        uninitialized = f"static mut SHARED: MaybeUninit<{shared}> = MaybeUninit::uninit();"
        definitions.add("SHARED", f'#[link_section = ".workgroup"] {uninitialized}')
        kernel = self.kernel()
        heading = f"// Seed {seed}:{' '.join(sorted(s.features))}"
        self.text = "\n".join([heading, PRELUDE, f"type Unit = {s.unit};", *definitions.needed_by(kernel), kernel])

    def variables(self, code: Statements) -> list[str]:
        s, scope, fresh = self.style, code.scope, code.fresh_pointer
        size = s.one([16, 24, 40])
        count = size // s.grain
        lines = [
            f"let mut storage = [0 as Unit; {count}]; let arena = &raw mut storage as P; fill(arena, {count}, v0);",
            f"let mut array = [0; {ARRAY_LENGTH}]; fill(array.as_mut_ptr(), {ARRAY_LENGTH}, v1);",
        ]
        scope.arenas.append(("arena", size))
        scope.arrays.append("array")
        lines += [f"let mut {name} = {fresh()};" for name in POINTERS]
        scope.values |= {kind: f"value{n}" for n, kind in enumerate(self.value_types)}
        lines += [f"let mut {name} = {make(kind, code.variable(), 'p0')};" for kind, name in scope.values.items()]
        by_feature = {
            "tables": f"let mut table = [{fresh()}, {fresh()}, {fresh()}];",
            "null": f"let mut maybe = if v1 & 64 != 0 {{ NonNull::new({fresh()}) }} else {{ None }};",
            "states": f"let (mut state, mut age) = (MaybeUninit::<{code.state_type}>::uninit(), 0);",
        }
        return lines + [line for feature, line in by_feature.items() if s.has(feature)]

    def digests(self, code: Statements) -> list[str]:
        digests = ["digest_all(&array)", *(f"{name}.digest()" for name in code.scope.values.values())]
        return digests + ([code.step()] if self.style.has("states") else [])

    def function(self, index: int) -> str:
        s, function = self.style, self.functions[index]
        callees = self.functions if s.has("recursion") else self.functions[:index]
        code = Statements(self.types, Scope([], ["lent"], {}, in_kernel=False), callees, function)
        body = braced(
            "let mut v0 = given + parcel.digest(); let mut v1 = v0 * 0x85ebca6b + depth;",
            "let mut v2 = v1 >> 7 ^ v0; let mut v3 = v2 * 0xc2b2ae35; let mut fuel = 2;",
            *self.variables(code),
            code.sequence(s.between(1, 3), depth=2),
            *(s.removable(f"v0 = v0 * 31 + {digest};") for digest in self.digests(code)),
            f"*first += {code.variable()} as Unit;",
            code.returned(),
        )
        parameters = f"first: P, second: P, given: u32, depth: u32, parcel: {function.parcel}, lent: &mut [Unit]"
        return f"{self.types.attribute()}unsafe fn {function.name}({parameters}) -> {function.result} {body}"

    def kernel(self) -> str:
        s = self.style
        scope = Scope([(name, s.stride) for name in "ab"], [], {}, in_kernel=True)
        code = Statements(self.types, scope, self.functions, None)
        start = [
            "let (gid, lid) = (unpoint_global_id(0) as usize, unpoint_local_id(0));",
            f"let (out, a, b) = (&mut *out.add(gid), a.byte_add(gid * {s.stride}), b.byte_add(gid * {s.stride}));",
            f"let [{', '.join(f'mut {name}' for name in NUMBERS)}] = *input.add(gid);",
        ]
        if s.has("workgroup"):
            start.append(f"let shared = (&raw mut SHARED as P).byte_add(lid as usize * {s.stride});")
            start.append(f"fill(shared, {s.stride // s.grain}, v2);")
            scope.arenas.append(("shared", s.stride))
        start += self.variables(code)

        # What the program has declared, it uses at least once.
        statements = [s.removable(code.call())] if self.functions else []
        statements += [s.removable(draw()) for _, _, draw in s.allowed(code.idioms(depth=1))]
        statements += [s.removable(code.exchange())] if s.has("barriers") else []
        statements += [code.sequence(1, depth=2) for _ in range(s.between(1, 3))]
        s.random.shuffle(statements)

        private = [(name, size) for name, size in scope.arenas if name not in ("a", "b")]
        digests = [*self.digests(code), *NUMBERS, *(f"fold(*{name} as u64)" for name in POINTERS)]
        digests += [f"digest_all(slice::from_raw_parts({name}, {size // s.grain}))" for name, size in private]
        end = [s.removable(f"out[{n}] = {digest};") for n, digest in enumerate(digests)]
        head = '#[no_mangle]\npub unsafe extern "C" fn k(out: *mut [u32; 16], input: *const [u32; 4], a: P, b: P)'
        return f"{head} {braced(*start, *statements, *end)}\n"
