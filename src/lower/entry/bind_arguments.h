#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Makes the entry point's buffer and workgroup arguments global variables, and its values loads from the parameter
/// block. Needs one parameter for each argument of the signature but the shadows, which come last. Guarantees none, and
/// gives each argument its placement, less the binding.
PassFunction bindArguments;

} // namespace unpoint::lower
