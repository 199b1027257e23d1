// Which invocations form a subgroup is the device's choice: some fill them with tiles, not rows.
#pragma once

#include "core/target.h"
#include "shader/module.h"

namespace unpoint::shader {

/// Guarantees: if the entry point relies on a width that divides its workgroup, lanes follow the local index. The
/// workgroup becomes one row, as full subgroups must be, and the ids follow from each invocation's subgroup and lane.
void numberInvocationsByLane(Module &module, Entry &entry, const TargetDescription &target);

/// Guarantees: where the language does not number subgroups, each draws a ticket at the start, and those are counted.
void numberSubgroups(Module &module, Entry &entry, const TargetDescription &target);

} // namespace unpoint::shader
