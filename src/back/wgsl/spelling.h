#pragma once

#include "back/text/spelling.h"

namespace unpoint::back::wgsl {

extern const text::Spelling spelling;

} // namespace unpoint::back::wgsl
