#pragma once

#include "unpoint/interface.h"

#include <llvm/IR/Function.h>

namespace unpoint::front::rust {

/// What one parameter of the function that an attribute wrote stands for.
struct Passing {
  enum class Kind : uint8_t {
    Argument,
    Combined, ///< it points to the addresses of two arguments, a texture and a sampler
    Inputs,   ///< it points to a value that holds some
    Outputs,
  };
  Kind kind = Kind::Argument;
  uint32_t size = 0; ///< of what it points to
  uint32_t alignment = 1;
  std::vector<std::vector<Field>> lanes; ///< where those of each input or output lie in that
  bool isIndirect = false;               ///< it points to the address of that
};

/// Replaces the function by one with the parameters that `Kernel` describes.
void adaptEntry(llvm::Function &function, llvm::ArrayRef<Passing> passings);

} // namespace unpoint::front::rust
