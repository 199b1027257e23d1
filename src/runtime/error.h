#pragma once

#include "core/text.h"
#include "unpoint/runtime.h"

namespace unpoint::runtime {

template <class... Pieces> [[noreturn]] void fail(const Pieces &...pieces) { throw RunError(concat(pieces...)); }

} // namespace unpoint::runtime
