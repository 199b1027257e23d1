#pragma once

#include "back/text/spelling.h"

namespace unpoint::back::msl {

extern const text::Spelling spelling;

} // namespace unpoint::back::msl
