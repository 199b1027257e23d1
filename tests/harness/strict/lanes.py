"""Vulkan does not say which invocations share a subgroup, or in what order."""

import itertools
import math

from .spirv import Instruction, Module, Op

BUILT_IN, LOCAL_ID, GLOBAL_ID = 11, 27, 28
LOCAL_SIZE = 17
INPUT = 1


def permute_invocations(module: Module) -> None:
    ((*size,),) = module.modes(LOCAL_SIZE)
    count = math.prod(size)
    multiplier = next(number for number in itertools.count(5) if math.gcd(number, count) == 1)
    inputs = {id: rest[1] for id, *rest in module.decorations if rest in ([BUILT_IN, LOCAL_ID], [BUILT_IN, GLOBAL_ID])}
    if not inputs:
        return
    local = next((id for id, built_in in inputs.items() if built_in == LOCAL_ID), 0)
    vector_pointer = module.type_of(next(iter(inputs)))
    if not local:
        local = module.declare(Op.Variable, vector_pointer, INPUT)
        module.decorate(local, BUILT_IN, LOCAL_ID)
        next(module.each(Op.EntryPoint)).words.append(local)

    def permute(it: Instruction) -> int | None:
        chain = module.values[it.operands[0]] if it.opcode == Op.Load else None
        if not chain or chain.opcode != Op.AccessChain or chain.operands[0] not in inputs:
            return None
        axis = module.bits_of(chain.operands[1]) or 0
        vector = module.add(Op.Load, module.types[vector_pointer].words[2], local)
        ids = [module.add(Op.CompositeExtract, module.word, vector, part) for part in range(3)]
        index = ids[2]
        for part in (1, 0):
            index = module.add(Op.IAdd, module.word, module.with_number(Op.IMul, index, size[part]), ids[part])
        index = module.with_number(
            Op.UMod, module.with_number(Op.IAdd, module.with_number(Op.IMul, index, multiplier), 3), count
        )
        moved = module.with_number(Op.UMod, module.with_number(Op.UDiv, index, math.prod(size[:axis])), size[axis])
        first = module.add(Op.ISub, module.word, module.add(Op.Load, module.word, chain.id), ids[axis])
        return module.add(Op.IAdd, module.word, first, moved)

    module.replace(permute)
