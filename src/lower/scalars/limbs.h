// Arithmetic on integers held as 32-bit limbs, lowest first. Operands have the same number of limbs, and so has the
// result. With a folding builder, limbs that are constant cost nothing.
#pragma once

#include "lower/scalars/term.h"

namespace unpoint::lower::limbs {

using Limbs = llvm::SmallVector<Term, 4>;

Limbs add(const Limbs &left, const Limbs &right);
Limbs subtract(const Limbs &left, const Limbs &right);
Limbs multiply(const Limbs &left, const Limbs &right);
Limbs shiftLeft(Limbs value, Term count);
Limbs shiftRight(Limbs value, Term count, bool isSigned);
Term compare(llvm::CmpInst::Predicate predicate, const Limbs &left, const Limbs &right);

Term leadingZeros(const Limbs &value);
Term trailingZeros(const Limbs &value, unsigned ifZero);
Term countOnes(const Limbs &value);
Limbs reverseBits(const Limbs &value);
Limbs reverseBytes(const Limbs &value);

} // namespace unpoint::lower::limbs
