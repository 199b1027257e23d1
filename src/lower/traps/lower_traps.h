#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Makes each trap stop its invocation, by returning through every caller, and has the first invocation to trap record
/// where in the status buffer. Needs lowered pointers. Guarantees that no trap marker is left, and lists the sites.
PassFunction lowerTraps;

/// The entry point's status buffer, which is added on first use. A pass may grow it, for words that start each dispatch
/// as zeros.
ir::Resource statusBuffer(Context &context);

} // namespace unpoint::lower
