#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Replaces each struct, array and vector value by its scalars.
///
/// Needs direct calls only. Afterwards such values remain in three places:
///  1. The several results of a function are a struct, built just before `ret` and taken apart just after the call.
///  2. `cmpxchg`, intrinsics and operations may give a struct of scalars, which only `extractvalue` uses.
///  3. A load or store of a vector of two or more 8-, 16-, 32- or 64-bit numbers stays whole, so that its memory can
///     get a vector type. Only `extractelement` with a constant index uses the load. What is stored is a constant, or
///     a chain of `insertelement` with constant indices that starts from one.
PassFunction flattenValues;

} // namespace unpoint::lower
