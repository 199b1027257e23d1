#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Gives a body to the maths functions of ir/maths.h. One with an exact result becomes an instruction or an intrinsic
/// where LLVM has one. A call that allows approximation uses the device's instruction, where there is one.
/// The rest call the library's scalar functions, of which only those needed are loaded.
///
/// Needs direct calls. Adds tables and uses pointers, so it comes before pointers are lowered.
PassFunction linkMaths;

/// Goes only half of that way: guarantees that each call of a maths function is on scalars, and that only `remquo`
/// gives a result through a pointer.
PassFunction splitMaths;

/// Links only the functions that have neither an intrinsic nor a name of the C library, and never approximates.
PassFunction linkOpenClMaths;

} // namespace unpoint::lower
