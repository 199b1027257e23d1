#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Does in fewer words the integer arithmetic whose values provably fit in them, such as a `size_t` counter that a
/// 32-bit number bounds. A narrowed result is extended for its users. Only speed depends on this.
bool narrowIntegers(llvm::Function &function);

/// Does that to the functions with wide counters, while their accesses still show what the counters index.
PassFunction narrowCounters;

} // namespace unpoint::lower
