#pragma once

#include "shader/module.h"

#include <set>

namespace unpoint::shader {

/// The loops that invocations which enter together may leave on different iterations.
///
/// Unlike barriers/uniformity.h, this asks nothing of those that did not enter, and assumes nothing of the callers.
std::set<ValueId> findDivergentLoops(const Module &module, const Function &function);

} // namespace unpoint::shader
