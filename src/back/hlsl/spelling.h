#pragma once

#include "back/text/spelling.h"

namespace unpoint::back::hlsl {

extern const text::Spelling spelling;

} // namespace unpoint::back::hlsl
