#pragma once

#include "abi/error.h"

namespace unpoint {

/// How a host ends a wait early. Whoever waits calls `check` once in each `period`.
struct Interrupt {
  static constexpr std::chrono::milliseconds period{50};

  void check() const {
    if (asks && asks(user)) throw RunError("the wait was interrupted", RunError::Cause::Interrupted);
  }

  int (*asks)(void *user) = nullptr;
  void *user = nullptr;
};

} // namespace unpoint
