"""The liberties of "Precision and Operation of SPIR-V Instructions", in the Vulkan specification."""

from .spirv import Instruction, Module, Op

NO_CONTRACTION = 42
DENORM_PRESERVE, SPECIALS_PRESERVE, ROUND_TO_EVEN = 4459, 4461, 4462
FABS, SQRT = 4, 31  # in GLSL.std.450
FRACTION_BITS = {16: 10, 32: 23, 64: 52}
SUMS = (Op.FAdd, Op.FSub)
ARITHMETIC = (*SUMS, Op.FMul, Op.FDiv)
ORDERED = (Op.FOrdEqual, Op.FOrdLessThan, Op.FOrdGreaterThan, Op.FOrdLessThanEqual, Op.FOrdGreaterThanEqual)
ON_FLOATS = (*ARITHMETIC, *ORDERED, Op.FUnordNotEqual, Op.FNegate, Op.FConvert, Op.ExtInst)


class FloatLiberties:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.modes = {
            mode: {width for (width,) in module.modes(mode)}
            for mode in (DENORM_PRESERVE, SPECIALS_PRESERVE, ROUND_TO_EVEN)
        }

    def take(self) -> None:
        self.module.replace(self.change)

    def width_of(self, value: int) -> int:
        """0 if it is no float."""
        type = self.module.types[self.module.type_of(value)]
        return type.words[1] if type.opcode == Op.TypeFloat else 0

    def may_ignore(self, mode: int, value: int) -> bool:
        return self.width_of(value) not in (0, *self.modes[mode])

    def is_precise(self, value: int) -> bool:
        return (value, NO_CONTRACTION) in self.module.decorations

    def change(self, it: Instruction) -> int | None:
        module = self.module
        if it.opcode == Op.Select and self.width_of(it.id):
            return module.choose(it.operands[0], *map(self.finite, it.operands[1:]))
        prefix = it.operands[:2] if it.opcode == Op.ExtInst else []
        operands = it.operands[len(prefix) :]
        if it.opcode not in ON_FLOATS or not self.width_of(operands[0]):
            return None
        opcode = it.opcode
        if self.may_ignore(SPECIALS_PRESERVE, operands[0]):
            if (folded := self.fold(it, operands)) is not None:
                return folded
            # The opposite comparison, negated: each unordered opcode follows its ordered one.
            opcode = Op.FOrdNotEqual if opcode == Op.FUnordNotEqual else opcode + (opcode in ORDERED)
        if opcode in SUMS and not self.is_precise(it.id) and (sum := self.reassociate(it)) is not None:
            return self.flush(sum)
        operands = [self.flush(self.finite(operand)) for operand in operands]
        result = module.add(opcode, it.type, *prefix, *operands)
        if self.is_precise(it.id):
            module.decorate(result, NO_CONTRACTION)
        if self.width_of(result) == 32 and (opcode == Op.FDiv or prefix[1:] == [SQRT]):
            result = self.worsen(result)
        if self.width_of(result) == 32 and opcode == Op.FDiv:
            result = self.underflow(result, *operands)
        if self.width_of(result) == 16 and opcode == Op.FConvert and self.may_ignore(ROUND_TO_EVEN, result):
            result = self.towards_zero(result, operands[0])
        return self.flush(result)

    # Compilers.

    def finite(self, value: int) -> int:
        """A constant that is infinite or NaN is taken to be some other number."""
        width, bits = self.width_of(value), self.module.bits_of(value)
        if bits is None or not self.may_ignore(SPECIALS_PRESERVE, value):
            return value
        is_special = ~bits % (1 << width - 1) >> FRACTION_BITS[width] == 0
        return self.module.constant(self.module.type_of(value), 1 << width - 2) if is_special else value

    def fold(self, it: Instruction, operands: list[int]) -> int | None:
        module, width = self.module, self.width_of(operands[0])
        zeros = [module.bits_of(operand) in (0, 1 << width - 1) for operand in operands]
        if it.opcode == Op.ExtInst:
            source = module.values[operands[0]]
            is_root = source.opcode == Op.ExtInst and source.operands[1] == SQRT
            return operands[0] if it.operands[1] == FABS and is_root else None
        if it.opcode not in ARITHMETIC:
            return None
        is_same = operands[0] == operands[1]
        if (
            (it.opcode == Op.FSub and is_same)
            or (it.opcode == Op.FMul and any(zeros))
            or (it.opcode == Op.FDiv and zeros[0])
        ):
            return module.constant(it.type, 0)
        if it.opcode == Op.FDiv and is_same:
            return module.constant(it.type, (1 << width - 2) - (1 << FRACTION_BITS[width]))
        if it.opcode in SUMS and zeros[1]:
            return operands[0]
        if it.opcode in SUMS and zeros[0]:
            return operands[1] if it.opcode == Op.FAdd else module.add(Op.FNegate, it.type, operands[1])
        return None

    def reassociate(self, outer: Instruction) -> int | None:
        inner = self.module.values[outer.operands[0]]
        if inner.opcode not in SUMS or self.is_precise(inner.id):
            return None
        opcode = Op.FAdd if inner.opcode == outer.opcode else Op.FSub
        rest = self.module.add(opcode, outer.type, inner.operands[1], outer.operands[1])
        return self.module.add(inner.opcode, outer.type, inner.operands[0], rest)

    # Devices. Doubles are left to the driver.

    def bits(self, number: int) -> int:
        return self.module.add(Op.Bitcast, self.module.scalar(Op.TypeInt, self.width_of(number), 0), number)

    def magnitude(self, number: int) -> int:
        return self.module.with_number(Op.BitwiseAnd, self.bits(number), (1 << self.width_of(number) - 1) - 1)

    def flush(self, number: int) -> int:
        module, width = self.module, self.width_of(number)
        if width == 64 or not self.may_ignore(DENORM_PRESERVE, number):
            return number
        source = module.values[number]
        if source.opcode in ARITHMETIC and number < self.module.first_new_id:
            return number  # its result has been flushed
        is_tiny = module.test(Op.ULessThan, self.magnitude(number), 1 << FRACTION_BITS[width])
        zero = module.with_number(Op.BitwiseAnd, self.bits(number), 1 << width - 1)
        return module.choose(is_tiny, module.add(Op.Bitcast, source.type, zero), number)

    def worsen(self, number: int) -> int:
        """Two steps from the nearest float, which is within 2.5 ulp. Steps into the next binade would be larger."""
        module, bits = self.module, self.bits(number)
        is_near_top = module.test(Op.UGreaterThan, module.with_number(Op.BitwiseAnd, bits, 0x7FFFFF), 0x7FFFFC)
        is_even = module.test(Op.IEqual, module.with_number(Op.BitwiseAnd, bits, 4), 0)
        falls = module.add(Op.LogicalOr, module.bool, is_near_top, is_even)
        moved = module.choose(falls, module.with_number(Op.ISub, bits, 2), module.with_number(Op.IAdd, bits, 2))
        above_least = module.with_number(Op.ISub, self.magnitude(number), 0x800002)
        is_normal = module.test(Op.ULessThan, above_least, 0x7F800000 - 0x800002)
        return module.choose(is_normal, module.add(Op.Bitcast, module.type_of(number), moved), number)

    def underflow(self, quotient: int, dividend: int, divisor: int) -> int:
        """The reciprocal of a divisor above 2^126 is subnormal."""
        module = self.module
        is_huge = module.test(Op.ULessThan, module.with_number(Op.ISub, self.magnitude(divisor), 0x7E800001), 0xFFFFFF)
        is_finite = module.test(Op.ULessThan, self.magnitude(dividend), 0x7F800000)
        zero = module.with_number(Op.BitwiseAnd, self.bits(quotient), 1 << 31)
        is_lost = module.add(Op.LogicalAnd, module.bool, is_huge, is_finite)
        return module.choose(is_lost, module.add(Op.Bitcast, module.type_of(quotient), zero), quotient)

    def towards_zero(self, half: int, exact: int) -> int:
        module = self.module
        if self.width_of(exact) != 32:
            return half
        widened = self.magnitude(module.add(Op.FConvert, module.type_of(exact), half))
        has_grown = module.add(Op.UGreaterThan, module.bool, widened, self.magnitude(exact))
        is_number = module.test(Op.ULessThan, widened, 0x7F800001)
        smaller = module.add(Op.Bitcast, module.type_of(half), module.with_number(Op.ISub, self.bits(half), 1))
        return module.choose(module.add(Op.LogicalAnd, module.bool, has_grown, is_number), smaller, half)
