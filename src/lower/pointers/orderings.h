#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Makes every atomic relaxed and drops every fence, if no program could tell. Otherwise it drops only the fences that
/// a barrier beside them makes needless. Needs direct calls, and no memory intrinsics.
///
/// To see an ordering broken, invocations must form a cycle: each does one access and then another, with an ordering
/// between them, and its second conflicts with the next one's first (Shasha and Snir). So two things must hold. Some
/// access that can precede a release conflicts with one that can follow an acquire. And the order of some atomics
/// shows, since a cycle of plain accesses alone is a race.
PassFunction relaxAtomics;

} // namespace unpoint::lower
