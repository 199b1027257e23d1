"""Just enough of SPIR-V to change the instructions that Unpoint writes, whose arithmetic is all on scalars."""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum

Op = IntEnum(
    "Op",
    {
        "ExtInstImport": 11, "ExtInst": 12, "EntryPoint": 15, "ExecutionMode": 16, "TypeBool": 20, "TypeInt": 21,
        "TypeFloat": 22, "TypeVector": 23, "TypeArray": 28, "TypePointer": 32, "ConstantTrue": 41, "Constant": 43,
        "ConstantComposite": 44, "Function": 54, "FunctionParameter": 55, "FunctionCall": 57, "Variable": 59,
        "Load": 61, "Store": 62, "AccessChain": 65, "Decorate": 71, "CompositeExtract": 81, "CopyObject": 83,
        "ConvertFToU": 109, "ConvertFToS": 110, "ConvertSToF": 111, "ConvertUToF": 112, "FConvert": 115, "Bitcast": 124,
        "FNegate": 127, "IAdd": 128, "FAdd": 129, "ISub": 130, "FSub": 131, "IMul": 132, "FMul": 133, "UDiv": 134,
        "SDiv": 135, "FDiv": 136, "UMod": 137, "LogicalOr": 166, "LogicalAnd": 167, "Select": 169, "IEqual": 170,
        "UGreaterThan": 172, "ULessThan": 176, "FOrdEqual": 180, "FOrdNotEqual": 182, "FUnordNotEqual": 183,
        "FOrdLessThan": 184, "FOrdGreaterThan": 186, "FOrdLessThanEqual": 188, "FOrdGreaterThanEqual": 190,
        "ShiftRightLogical": 194, "ShiftRightArithmetic": 195, "ShiftLeftLogical": 196, "BitwiseXor": 198,
        "BitwiseAnd": 199, "ControlBarrier": 224, "LoopMerge": 246, "Label": 248, "Branch": 249,
        "BranchConditional": 250,
    },
)  # fmt: skip
HEADER_WORDS = 5


@dataclass
class Instruction:
    opcode: int
    words: list[int]

    @property
    def type(self) -> int:
        return self.words[0]

    @property
    def id(self) -> int:
        return self.words[1]

    @property
    def operands(self) -> list[int]:
        return self.words[2:]


def gives_value(opcode: int) -> bool:
    """Of the opcodes that stand in functions, those with a type and an id."""
    exchanges, atomics = range(333, 367), (227, *range(229, 243))
    in_tables = 77 <= opcode <= 215 and opcode != 99  # all but OpImageWrite
    return in_tables or opcode in (*exchanges, *atomics, 12, 55, 57, 59, 61, 65, 68)


class Module:
    def __init__(self, spirv: bytes) -> None:
        words = list(struct.unpack(f"<{len(spirv) // 4}I", spirv))
        self.header: list[int] = words[:HEADER_WORDS]
        self.first_new_id = self.header[3]
        self.declarations: list[Instruction] = []
        self.code: list[Instruction] = []
        at = HEADER_WORDS
        while at < len(words):
            opcode, count = words[at] & 0xFFFF, words[at] >> 16
            section = self.code if self.code or opcode == Op.Function else self.declarations
            section.append(Instruction(opcode, words[at + 1 : at + count]))
            at += count
        self.types = {it.words[0]: it for it in self.declarations if 19 <= it.opcode <= 33}
        self.values = {it.id: it for it in self.declarations if 41 <= it.opcode <= 46 or it.opcode == Op.Variable}
        self.values |= {it.id: it for it in self.code if gives_value(it.opcode)}
        self.constants = {tuple(it.words[:1] + it.operands): it.id for it in self.each(Op.Constant)}
        self.decorations = {tuple(it.words) for it in self.each(Op.Decorate)}
        self.annotations_end = max(n for n, it in enumerate(self.declarations) if it.opcode == Op.Decorate)
        self.bool, self.word = self.scalar(Op.TypeBool), self.scalar(Op.TypeInt, 32, 0)
        self.extended = next(self.each(Op.ExtInstImport)).words[0]

    def each(self, opcode: int) -> Iterator[Instruction]:
        return (it for it in list(self.declarations) if it.opcode == opcode)

    def modes(self, mode: int) -> list[list[int]]:
        """The operands of each execution mode of this kind."""
        return [it.words[2:] for it in self.each(Op.ExecutionMode) if it.words[1] == mode]

    def new_id(self) -> int:
        self.header[3] += 1
        return self.header[3] - 1

    def scalar(self, opcode: int, *operands: int) -> int:
        for id, known in self.types.items():
            if known.opcode == opcode and known.words[1:] == list(operands):
                return id
        id = self.new_id()
        self.types[id] = Instruction(opcode, [id, *operands])
        self.declarations.append(self.types[id])
        return id

    def width(self, type: int) -> int:
        return self.types[type].words[1]

    def type_of(self, value: int) -> int:
        return self.values[value].type

    def declare(self, opcode: int, type: int, *operands: int) -> int:
        declared = Instruction(opcode, [type, self.new_id(), *operands])
        self.declarations.append(declared)
        self.values[declared.id] = declared
        return declared.id

    def constant(self, type: int, bits: int) -> int:
        bits &= (1 << self.width(type)) - 1
        key = (type, *([bits & 0xFFFFFFFF, bits >> 32] if self.width(type) == 64 else [bits]))
        if key not in self.constants:
            self.constants[key] = self.declare(Op.Constant, *key)
        return self.constants[key]

    def bits_of(self, value: int) -> int | None:
        """Of a constant, even behind a cast."""
        source = self.values[value]
        if source.opcode == Op.Bitcast:
            return self.bits_of(source.operands[0])
        return sum(word << 32 * n for n, word in enumerate(source.operands)) if source.opcode == Op.Constant else None

    def decorate(self, id: int, *decoration: int) -> None:
        self.declarations.insert(self.annotations_end, Instruction(Op.Decorate, [id, *decoration]))

    def put(self, opcode: int, *words: int) -> None:
        self.code.append(Instruction(opcode, list(words)))

    def add(self, opcode: int, type: int, *operands: int) -> int:
        self.put(opcode, type, self.new_id(), *operands)
        self.values[self.code[-1].id] = self.code[-1]
        return self.code[-1].id

    def with_number(self, opcode: int, value: int, number: int, type: int = 0) -> int:
        own = self.type_of(value)
        return self.add(opcode, type or own, value, self.constant(own, number))

    def test(self, opcode: int, value: int, number: int) -> int:
        return self.with_number(opcode, value, number, self.bool)

    def choose(self, condition: int, if_true: int, if_false: int) -> int:
        return self.add(Op.Select, self.type_of(if_true), condition, if_true, if_false)

    def replace(self, change: Callable[[Instruction], int | None]) -> None:
        """`change` may add instructions, and return a value that takes the place of the one that it is given."""
        code, self.code = self.code, []
        for instruction in code:
            value = change(instruction) if gives_value(instruction.opcode) else None
            if value is None:
                self.code.append(instruction)
            else:
                self.put(Op.CopyObject, instruction.type, instruction.id, value)

    def assemble(self) -> bytes:
        words = list(self.header)
        for instruction in self.declarations + self.code:
            words += [len(instruction.words) + 1 << 16 | instruction.opcode, *instruction.words]
        return struct.pack(f"<{len(words)}I", *words)
