#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// SwiftShader converts the low 31 bits of an unsigned word and then adds the highest, which rounds twice. This
/// converts each half of such a word exactly, so that only their sum rounds. Needs legal scalars.
PassFunction convertUnsignedInHalves;

} // namespace unpoint::lower
