#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Keeps a wide atomic that can hold only a few constants as the number of its constant, which every target can load
/// and store at once. Needs placed statics. Guarantees that each load gives a value that it could give before.
PassFunction numberFewValues;

} // namespace unpoint::lower
