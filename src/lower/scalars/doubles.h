#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// With `Options::demoteDoubles`, does all arithmetic on doubles in single precision. Memory, parameters and results
/// keep their types. Needs scalars only.
PassFunction demoteDoubles;

/// Warns once, at the first place in the user's code, if arithmetic on doubles will be emulated. Changes nothing.
PassFunction warnOfSoftDoubles;

} // namespace unpoint::lower
