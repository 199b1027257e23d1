#pragma once

#include "front/unit.h"

namespace unpoint::front::rust {

/// Gives specialization constants their values, and lets rust-gpu's stages approximate as they do there.
void specialize(Unit &unit, const Options &options, Diagnostics &diagnostics);

} // namespace unpoint::front::rust
