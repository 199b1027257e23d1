// `printf`. A call appends its arguments to the print buffer, and the host formats them.
#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Replaces the marked calls by code that writes their records, and describes them in the entry point.
/// Comes after optimization, which drops dead calls and makes formats constant. Adds pointers and atomics.
PassFunction expandPrints;

} // namespace unpoint::lower
