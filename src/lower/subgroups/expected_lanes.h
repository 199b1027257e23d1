#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Settles the tests that `unpoint_subgroup_expect` stands for. If lanes cannot come to different ones, or to one in
/// different iterations, all are dropped. Needs direct calls.
///
/// Guarantees: no call of `unpoint.plan.trap_if_missed` is left.
PassFunction checkExpectedLanes;

} // namespace unpoint::lower
