#pragma once

#include "lower/autodiff/kernel.h"

namespace unpoint::lower::autodiff {

/// Among which invocations a value is surely the same.
enum class Spread : uint8_t {
  Dispatch,
  Group,
  Turn, ///< those of a group that are in the same turn of each loop around it
  None,
};

class Spreads {
public:
  explicit Spreads(const Kernel &kernel);

  /// Only for what the kernel's order numbers. Anything newer may differ anywhere.
  Spread of(const llvm::Value &value) const;

private:
  Spread ownSpread(const llvm::Instruction &instruction) const;

  const Kernel &kernel;
  llvm::DenseMap<const llvm::Value *, Spread> spreads;
};

} // namespace unpoint::lower::autodiff
