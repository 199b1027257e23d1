#pragma once

#include <llvm/ADT/StringRef.h>

namespace unpoint::ir {

/// The name of a constant array of addresses that other kernels may have stored anywhere. It is also the attribute of
/// the kernels that must be able to follow them.
inline constexpr llvm::StringLiteral knownAddresses = "unpoint.known_addresses";

} // namespace unpoint::ir
