#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Leaves only the numbers and the arithmetic that the device has. The rest is emulated exactly, or marked unsupported.
///
/// Needs a module without pointers or vectors. Guarantees:
///  1. Types are `i1`, `i32`, `float`, and those that the features allow. `half` needs 16-bit integers too.
///     A struct holds only these.
///  2. `i1` meets only `and`, `or`, `xor`, `select`, `phi`, `freeze`, `icmp eq` and `ne`, `zext`, `sext` and `br`.
///  3. There is no `frem`. `fcmp` is `oeq`, `une`, an ordering or its negation, and tests neither NaN nor infinity.
///  4. `switch` is on `i32`.
///  5. Intrinsics are `umin`, `umax`, `smin`, `smax`, `abs`, `fabs`, `floor`, `ceil`, `trunc`, `roundeven`, `sqrt`,
///     and on `i32` also `ctpop` and `bitreverse`.
///  6. Without 64-bit integers, the operation `bitcast` goes between a `double` and a struct of its two words.
PassFunction legalizeScalars;

} // namespace unpoint::lower
