#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Turns each pointer into a region number and an index, each region into a typed variable, and each access into
/// operations on those variables, behind a switch where it may reach several. An access that matches no region traps.
///
/// Needs flat values, direct calls, no recursion, fixed-size `alloca`s, no memory intrinsics, word-sized atomics, and
/// no attributes that describe memory. Guarantees that the only pointers left are variables named by operations.
PassFunction lowerPointers;

} // namespace unpoint::lower
