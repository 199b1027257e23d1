#pragma once

#include "unpoint/diagnostic.h"

#include <string_view>

namespace unpoint::cli {

/// From here on a fatal signal, an overflow of the stack or one of LLVM's fatal errors ends in `reportBug`, unless it
/// happens inside an `llvm::CrashRecoveryContext`. LLVM's failures to allocate become exceptions.
void catchCrashes();

/// Says what happened and how to report it, removes unfinished outputs, and exits with 70.
[[noreturn]] void reportBug(std::string_view what);

/// Skips all destructors: freeing what the compiler built would only cost time.
[[noreturn]] void leave(Status status);

} // namespace unpoint::cli
