// What `holdStatics` and `callConstructors` leave in a module for `placeStatics` to find after optimization.
#pragma once

#include "ir/reconvergence.h"
#include "lower/entry/constructors.h"

#include <llvm/IR/Instructions.h>

namespace unpoint::lower {

/// The attribute of a function that initializes a function-local static. Its value is the variable's symbol.
inline constexpr llvm::StringLiteral localInitializerMark = "unpoint-initializes";

/// Called where the constructors end, if there are local initializers that may have to join them.
inline constexpr llvm::StringLiteral startMarker = "unpoint.start";
/// These are called where the source has a barrier. The barriers that emulate a subgroup's exchanges order nothing.
inline constexpr llvm::StringLiteral workgroupBarrierMarker = "unpoint.orders.workgroup";
inline constexpr llvm::StringLiteral subgroupBarrierMarker = "unpoint.orders.subgroup";

inline bool isInitializer(const llvm::Function &function) {
  return function.hasFnAttribute(constructorMark) || function.hasFnAttribute(localInitializerMark);
}

/// In the Itanium ABI, `_ZGVname` says whether `_Zname` has been initialized. Gives that name; for no guard, nothing.
inline llvm::StringRef guardedBy(const llvm::Value &variable) {
  llvm::StringRef name = variable.getName();
  return name.consume_front("_ZGV") ? name : "";
}

} // namespace unpoint::lower
