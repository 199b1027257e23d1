#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Removes what LLVM has inferred or been told about memory and control, since lowering is about to make it untrue,
/// along with every intrinsic that only informs the optimizer. Guarantees also that no parameter is `byval`.
PassFunction dropAssumptions;

} // namespace unpoint::lower
