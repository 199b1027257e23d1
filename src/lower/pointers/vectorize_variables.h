#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Makes a buffer or workgroup array of words one of four-word vectors, where neighbouring accesses join into whole
/// vectors. It does so only if every store then writes a whole vector, since a target may write all of one to change a
/// lane, and every vector that is read is known to lie within the buffer.
///
/// Needs a module without pointers, in which equal indices are one value.
PassFunction vectorizeVariables;

} // namespace unpoint::lower
