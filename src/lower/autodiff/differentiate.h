#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Makes the entry point compute the context's current derivative, beside its own results.
/// docs/architecture.md says how.
///
/// Needs the form of prepare.h, bound shadow arguments, and maths functions that are still calls. Guarantees that
/// whatever would lose a derivative has an error marker or a trap, and that no mark of marks.h outlasts the last one.
PassFunction differentiate;

} // namespace unpoint::lower
