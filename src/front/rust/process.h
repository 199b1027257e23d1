#pragma once

#include "core/diagnostics.h"

#include <llvm/ADT/ArrayRef.h>

namespace unpoint::front::rust {

enum class Tool : uint8_t { Rustc, Cargo };

/// Runs the tool, or the program that $RUSTC or $CARGO names, and returns its standard output if it succeeds. Its
/// messages go to `diagnostics` unchanged. `variables` are NAME=VALUE.
std::optional<std::string> run(Tool tool, llvm::ArrayRef<std::string> arguments, Diagnostics &diagnostics,
                               llvm::ArrayRef<std::string> variables = {});

/// The variable that makes Cargo give rustc these flags, after those of any profile.
std::string rustFlagsVariable(llvm::ArrayRef<std::string> flags);

} // namespace unpoint::front::rust
