#pragma once

#include "back/text/spelling.h"

namespace unpoint::back::glsl {

extern const text::Spelling spelling;

} // namespace unpoint::back::glsl
