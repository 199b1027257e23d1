#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// On a target whose vertex or instance index leaves out the draw's base, adds that from the parameter block.
/// Needs bound stage variables, and pointers that are not yet lowered.
PassFunction addIndexBases;

} // namespace unpoint::lower
