#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Puts a barrier of the subgroup on each side of a store that ir/in_step.h marks, if it may reach workgroup memory,
/// or the buffer where that is spilled.
/// Needs subgroups that are not yet linked.
PassFunction keepStoresInStep;

} // namespace unpoint::lower
