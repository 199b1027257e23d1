#pragma once

#include "core/text.h"
#include "unpoint/runtime.h"

namespace unpoint {

template <class... Pieces> [[noreturn]] void fail(const Pieces &...pieces) { throw RunError(concat(pieces...)); }

/// For a call that is wrong whatever the device.
template <class... Pieces> [[noreturn]] void misuse(const Pieces &...pieces) {
  throw RunError(concat(pieces...), RunError::Cause::Misuse);
}

} // namespace unpoint
