#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Removes what only means something on a CPU. Takes any valid module. Guarantees no unwinding, computed `goto`, inline
/// assembly, thread-local or weak symbols, variadic definitions, `llvm.ptrmask` or calling conventions.
PassFunction normalize;

} // namespace unpoint::lower
