#pragma once

#include "ir/memory.h"

#include <llvm/IR/Module.h>

#include <map>
#include <span>

namespace unpoint::cpu {

inline constexpr llvm::StringLiteral kernelSymbol = "kernel";

struct PrivateVariable {
  std::string symbol;
  size_t size;
};

/// Ties a module from `lowerForCpu` to this process: its resources to `memory`, and its operations to workgroup.h. What
/// cannot be run becomes a trap, and each trap is added to `traps`. Guarantees that only maths functions are undefined.
std::vector<PrivateVariable> connect(llvm::Module &module, const std::map<ir::Resource, std::span<uint8_t>> &memory,
                                     std::vector<TrapSite> &traps);

} // namespace unpoint::cpu
