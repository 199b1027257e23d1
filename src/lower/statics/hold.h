// Whether a static is shared can be told only after optimization, which must not assume either answer meanwhile.
#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// If the answer may matter, keeps each initializer in a function of its own, marks the source's barriers, and keeps
/// statics that may be written from becoming locals. Needs constructors called, and the subgroup library not yet
/// linked.
PassFunction holdStatics;

/// Undoes that, once statics are placed. Returns whether anything was held, and so can be optimized further.
PassFunction releaseStatics;

} // namespace unpoint::lower
