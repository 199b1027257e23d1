"""The types that only C++ has."""

from dataclasses import replace

from ..c.types import Type, Types, by_cases, combined
from ..style import Choice


class CppTypes(Types):
    def aggregates(self, depth: int) -> list[Choice[Type]]:
        return [
            *super().aggregates(depth),
            (2, "", lambda: self.anchored(depth)),
            (2, "", lambda: self.derived(depth)),
            (4 * depth, "library", lambda: self.variant(depth)),
            (2 * depth, "library", lambda: self.optional(depth)),
        ]

    def anchored(self, depth: int) -> Type:
        held, name = self.any(depth - 1), self.definitions.new_name("Anchored")
        make, digest = f"return {name}({held.make('x', 'p')});", f"return {held.digest('(*t.self)')};"
        kind = self.define(
            name, f"using {name} = Anchored<{held.name}>;", make, digest, held.change("t->held", "x", "p"), []
        )
        return replace(kind, trivial=False)

    def derived(self, depth: int) -> Type:
        """Its member may lie in the padding at the end of its base."""
        first, second, own = self.any(depth - 1), self.scalar(), self.scalar()
        name = self.definitions.new_name("Derived")
        empty = self.style.one(["", "[[no_unique_address]] struct {} nothing; "])
        text = "\n".join(
            [
                f"struct {name}Base {{ {first.name} first; {second.name} second; {name}Base() {{}} }};",
                f"struct {name} : {name}Base {{ {empty}{own.name} own; }};",
            ]
        )
        make = "\n".join(
            [
                f"{name} t; t.own = {own.make('x', 'p')};",
                f"{name}Base base; base.first = {first.make('x * 3', 'p')}; base.second = {second.make('x * 5', 'p')};",
                f"static_cast<{name}Base &>(t) = base;",
                "return t;",
            ]
        )
        digest = combined(["(u32)sizeof t", first.digest("t.first"), second.digest("t.second"), own.digest("t.own")])
        kind = self.define(name, text, make, f"return {digest};", first.change("t->first", "x", "p"), [])
        return replace(kind, trivial=False)

    def variant(self, depth: int) -> Type:
        kinds = [self.any(depth - 1) for _ in range(self.style.one([2, 2, 3]))]
        name = self.definitions.new_name("Variant")
        text = f"#include <variant>\nusing {name} = std::variant<{', '.join(kind.name for kind in kinds)}>;"
        made = [f"return {name}(std::in_place_index<{n}>, {kind.make('x', 'p')});" for n, kind in enumerate(kinds)]
        digests = [f"return {n} + {kind.digest(f'std::get<{n}>(t)')};" for n, kind in enumerate(kinds)]
        changes = [kind.change(f"(*std::get_if<{n}>(t))", "x", "p") for n, kind in enumerate(kinds)]
        make, digest = by_cases(f"(x >> 3) % {len(kinds)}", made), by_cases("t.index()", digests)
        if self.style.chance(0.3):
            digest = (
                f"if (t.index()) return std::visit([](auto &held) {{ return (u32)sizeof held; }}, t);\n{digests[0]}"
            )
        return replace(self.define(name, text, make, digest, by_cases("t->index()", changes), []), trivial=False)

    def optional(self, depth: int) -> Type:
        held, name = self.any(depth - 1), self.definitions.new_name("Optional")
        text = f"#include <optional>\nusing {name} = std::optional<{held.name}>;"
        make = f"if (x & 24) return {held.make('x', 'p')};\nreturn std::nullopt;"
        digest = f"return t ? {held.digest('(*t)')} : 9;"
        update = f"if (x & 24) {held.change('(**t)', 'x', 'p')} else t->reset();"
        change = f"if (!*t) t->emplace({held.make('x', 'p')}); else {update}"
        return replace(self.define(name, text, make, digest, change, []), trivial=False)
