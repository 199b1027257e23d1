#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Replaces calls of the functions whose meaning the compiler knows: the `unpoint_*` symbols become operations, the
/// ways in which C and C++ abort become traps, `throw` becomes an error marker, and exit-time clean-up goes.
PassFunction replaceKnownFunctions;

} // namespace unpoint::lower
