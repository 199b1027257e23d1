#pragma once

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

namespace unpoint::ir {

inline std::string print(const llvm::Module &module) {
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

/// Says what is wrong with the module, or nothing if it is valid.
inline std::string verify(const llvm::Module &module) {
  std::string fault;
  llvm::raw_string_ostream out(fault);
  llvm::verifyModule(module, &out);
  return fault;
}

} // namespace unpoint::ir
