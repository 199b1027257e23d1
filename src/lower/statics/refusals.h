#pragma once

#include "ir/markers.h"
#include "ir/source.h"

#include <llvm/ADT/StringExtras.h>

namespace unpoint::lower {

/// Leaves an error before an instruction, which stays.
inline void refuseAt(llvm::Instruction &instruction, const ir::Unsupported &error) {
  llvm::IRBuilder<> builder(&instruction);
  // Clang gives no line to the store that ends an initializer.
  for (const llvm::Instruction *at = &instruction; at; at = at->getPrevNode()) {
    if (!at->getDebugLoc() || !at->getDebugLoc().getLine()) continue;
    builder.SetCurrentDebugLocation(at->getDebugLoc());
    break;
  }
  ir::markUnsupported(builder, error);
}

/// A variable's name, without the function that Clang puts before that of a local static.
inline std::string nameOfStatic(const llvm::GlobalVariable &variable) {
  const std::string whole = ir::displayName(variable);
  llvm::StringRef name = whole;
  if (const size_t scope = name.rfind(")::"); scope != llvm::StringRef::npos) name = name.drop_front(scope + 3);
  const auto [first, rest] = name.split('.');
  return (rest.empty() || llvm::isDigit(rest.front()) ? first : rest.split('.').first).str();
}

} // namespace unpoint::lower
