#pragma once

#include "shader/builder.h"

namespace unpoint::shader {

/// For each block of an `if` or `switch`, whether it is the one that runs.
std::vector<ValueId> armConditions(Builder &builder, const Instruction &branch);

} // namespace unpoint::shader
