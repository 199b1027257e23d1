#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// On a target that cannot ask for the number of workgroups, has the host write it into the parameter block.
PassFunction passGroupCount;

} // namespace unpoint::lower
