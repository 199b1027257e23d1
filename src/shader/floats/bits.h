// Floats of any width, worked on through the word that holds their sign and exponent.
#pragma once

#include "shader/builder.h"

namespace unpoint::shader {

/// Applies an integer operation to that word, with the sign in its highest bit.
ValueId changeHighWord(Builder &builder, ValueId number, Op op, ValueId operand);

/// A word that is ordered as the number's magnitude is to zero and to infinity.
ValueId magnitudeOf(Builder &builder, ValueId number);
uint32_t magnitudeOfInfinity(Scalar scalar);

/// The same number, of which a compiler knows nothing. It may be an integer.
ValueId conceal(Builder &builder, ValueId number);

} // namespace unpoint::shader
