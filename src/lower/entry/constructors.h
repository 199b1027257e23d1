#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Has the entry point start by running the global constructors, since each invocation has statics of its own.
/// One that sets no variable that the kernel can see is left out, and with it any error that it holds.
PassFunction callConstructors;

} // namespace unpoint::lower
