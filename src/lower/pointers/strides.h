#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Turns `p[4 * i + 1]` into `((T(*)[4])p)[i][1]` wherever an index's low bits are known, so that the analysis of
/// offsets sees how such an access is aligned. Only speed depends on this. LLVM's clean-up would undo it.
PassFunction exposeStrides;

} // namespace unpoint::lower
