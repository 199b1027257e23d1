#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Makes the entry point compute the derivatives that the options ask for, beside its own results.
/// docs/architecture.md says how.
///
/// Needs direct calls, bound shadow arguments, and maths functions that are still calls. Guarantees that no mark of
/// marks.h is left, and that whatever would lose a derivative has an error marker or a trap.
PassFunction differentiate;

} // namespace unpoint::lower
