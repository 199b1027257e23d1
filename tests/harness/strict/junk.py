"""Whatever SPIR-V leaves undefined gets a value that nobody could have hoped for."""

import struct

from .spirv import Instruction, Module, Op

JUNK = 0x7BAD_F00D_7BAD_F00D
SHIFTS = (Op.ShiftLeftLogical, Op.ShiftRightLogical, Op.ShiftRightArithmetic)
WORKGROUP, PRIVATE, FUNCTION = 4, 6, 7  # storage classes
WORKGROUP_SCOPE, ORDERS_WORKGROUP_MEMORY = 2, 0x108


def is_defined(module: Module, it: Instruction) -> int | None:
    """None if it always is."""
    if it.opcode in SHIFTS and module.bits_of(it.operands[1]) is None:
        return module.test(Op.ULessThan, it.operands[1], module.width(it.type))
    if it.opcode in (Op.UDiv, Op.SDiv, Op.UMod) and not module.bits_of(it.operands[1]):
        return module.test(Op.UGreaterThan, it.operands[1], 0)
    if it.opcode not in (Op.ConvertFToU, Op.ConvertFToS) or module.width(module.type_of(it.operands[0])) != 32:
        return None
    # On the bits, where the other liberties cannot reach.
    is_signed = it.opcode == Op.ConvertFToS
    limit = 2.0 ** (module.width(it.type) - is_signed)
    (above,) = struct.unpack("<I", struct.pack("<f", limit))
    (below,) = struct.unpack("<I", struct.pack("<f", limit + 1 if is_signed else 1))
    bits = module.add(Op.Bitcast, module.word, it.operands[0])
    fits_negative = module.test(Op.ULessThan, module.with_number(Op.ISub, bits, 1 << 31), below + (below == above))
    return module.add(Op.LogicalOr, module.bool, module.test(Op.ULessThan, bits, above), fits_negative)


def spoil_undefined_results(module: Module) -> None:
    def spoil(it: Instruction) -> int | None:
        if (defined := is_defined(module, it)) is None:
            return None
        return module.choose(defined, module.add(it.opcode, it.type, *it.operands), module.constant(it.type, JUNK))

    module.replace(spoil)


def junk_of(module: Module, type: int) -> int:
    declared = module.types[type]
    if declared.opcode == Op.TypeVector:
        return module.declare(Op.ConstantComposite, type, *[junk_of(module, declared.words[1])] * declared.words[2])
    return module.declare(Op.ConstantTrue, type) if declared.opcode == Op.TypeBool else module.constant(type, JUNK)


def fill(module: Module, variable: Instruction, counter: int) -> None:
    _, storage, type = module.types[variable.type].words
    if module.types[type].opcode != Op.TypeArray:
        module.put(Op.Store, variable.id, junk_of(module, type))
        return
    _, element, length = module.types[type].words
    header, body, merge = (module.new_id() for _ in range(3))
    module.put(Op.Store, counter, module.constant(module.word, 0))
    module.put(Op.Branch, header)
    module.put(Op.Label, header)
    index = module.add(Op.Load, module.word, counter)
    is_inside = module.add(Op.ULessThan, module.bool, index, length)
    module.put(Op.LoopMerge, merge, body, 2)  # not to be unrolled
    module.put(Op.BranchConditional, is_inside, body, merge)
    module.put(Op.Label, body)
    place = module.add(Op.AccessChain, module.scalar(Op.TypePointer, storage, element), variable.id, index)
    module.put(Op.Store, place, junk_of(module, element))
    module.put(Op.Store, counter, module.with_number(Op.IAdd, index, 1))
    module.put(Op.Branch, header)
    module.put(Op.Label, merge)


def fill_fresh_variables(module: Module) -> None:
    counter = module.declare(Op.Variable, module.scalar(Op.TypePointer, PRIVATE, module.word), PRIVATE)
    entry = next(module.each(Op.EntryPoint)).words[1]
    fresh: list[Instruction] = []
    code, module.code = module.code, []
    for it in code:
        if it.opcode == Op.Function and it.id == entry:
            fresh = [
                it for it in module.each(Op.Variable) if it.operands in ([WORKGROUP], [PRIVATE]) and it.id != counter
            ]
        elif it.opcode == Op.Variable and it.operands == [FUNCTION]:
            fresh.append(it)
        elif it.opcode not in (Op.Function, Op.FunctionParameter, Op.Label, Op.Variable):
            for variable in fresh:
                fill(module, variable, counter)
            if any(variable.operands == [WORKGROUP] for variable in fresh):
                scope = module.constant(module.word, WORKGROUP_SCOPE)
                module.put(Op.ControlBarrier, scope, scope, module.constant(module.word, ORDERS_WORKGROUP_MEMORY))
            fresh = []
        module.code.append(it)
