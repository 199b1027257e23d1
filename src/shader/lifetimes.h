// Flags steer control along paths that a driver cannot tell from impossible ones, on which a local would keep its value
// all the way round a loop. In a large function that costs more registers than there are.
#pragma once

#include "shader/builder.h"

#include <span>

namespace unpoint::shader {

/// Whether it is worth the extra statements.
inline bool needsLifetimes(size_t instructions) { return instructions >= 1000; }

/// Stores a value in the local that nothing may read.
void endLifetime(Builder &builder, VariableId local);

/// Needs locals that carry nothing into an iteration of a loop that stores them. Ends their lifetimes at its start.
void endLifetimesInLoops(Module &module, Function &function, std::span<const VariableId> locals);

} // namespace unpoint::shader
