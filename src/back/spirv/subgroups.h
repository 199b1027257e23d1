#pragma once

#include "back/spirv/declarations.h"

#include <set>

namespace unpoint::back::spirv {

/// Those that the subgroup operations of all entry points need.
std::set<spv::Capability> subgroupCapabilities(const shader::Module &module);

/// The opcode of an exchange among lanes. Puts its scope, and what else it takes, before `operands`.
spv::Op translateLaneExchange(Op op, Declarations &declarations, Words &operands);

} // namespace unpoint::back::spirv
