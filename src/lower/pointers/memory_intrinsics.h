#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Turns `memcpy`, `memmove` and `memset` into loads and stores: whole words wherever the destination allows, in a
/// straight line when short and in loops otherwise. Guarantees that none of them is left.
PassFunction expandMemoryIntrinsics;

} // namespace unpoint::lower
