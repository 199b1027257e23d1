#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// On a target whose vertex and instance indices leave out the draw's bases, adds those from the parameter block.
/// Needs bound stage variables, and pointers that are not yet lowered.
PassFunction addIndexBases;

} // namespace unpoint::lower
