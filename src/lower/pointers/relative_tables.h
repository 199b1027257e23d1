#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Position-independent code keeps a table of addresses as 32-bit distances from the table, and no such distance
/// reaches another region. This makes each `llvm.load.relative` from a constant table read a table of the addresses
/// instead.
PassFunction expandRelativeTables;

} // namespace unpoint::lower
