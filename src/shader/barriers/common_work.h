#pragma once

#include "shader/barriers/uniformity.h"

namespace unpoint::shader {

/// For each instruction of a function, by its index, whether inactive invocations run it too: the barriers, the jumps
/// that all take, the branches and loops around those, and the uniform values and locals that steer them.
std::vector<bool> findCommonWork(const Module &module, FunctionId id, const Uniformity &uniformity);

} // namespace unpoint::shader
