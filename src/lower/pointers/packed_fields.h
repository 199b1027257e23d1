#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// An ordinary pointer to a field of a packed struct claims an alignment that it lacks. C forbids that, but it works on
/// a CPU, and code does it. This drops the claim from each access that may reach a variable with such fields.
PassFunction allowForPackedFields;

} // namespace unpoint::lower
