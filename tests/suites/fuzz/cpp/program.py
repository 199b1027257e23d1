"""Adds the types and statements of C++ to a program in C."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from ..c.program import CProgram
from ..c.statements import Extension, Statements
from .objects import Objects, define_classes
from .scopes import Scopes
from .types import CppTypes


class CppProgram(CProgram):
    FILE_NAME = "program.cpp"
    PRELUDE = CProgram.PRELUDE + Path(__file__).with_name("prelude.hpp").read_text()
    TYPES = CppTypes
    FEATURES: ClassVar[Mapping[str, float]] = {
        **{feature: share / 2 for feature, share in CProgram.FEATURES.items()},
        **{"values": 1.8, "noinline": 1.6, "classes": 1.2, "lambdas": 1.3, "guards": 1.3, "library": 1},
    }

    @cached_property
    def classes(self) -> list[str]:
        return define_classes(self.types) if self.style.has("classes") else []

    def extensions(self, code: Statements) -> list[Extension]:
        return [*super().extensions(code), Scopes(code, self.types), Objects(code, self.classes)]
