#pragma once

#include "back/back.h"

namespace unpoint::back::glsl {

/// Reports all that the entry point uses and its dialect lacks, at the line that uses it.
void refuseWhatDialectLacks(Job &job);

} // namespace unpoint::back::glsl
