#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Turns each indirect call into a choice among direct calls of the functions that may arrive there, and a trap for
/// any other pointer.
/// Guarantees that every call is direct and matches its callee, and that no function has its address taken: an empty
/// constant stands for it as a value.
PassFunction resolveIndirectCalls;

} // namespace unpoint::lower
