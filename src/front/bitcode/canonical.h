// Turns LLVM IR from outside into bitcode that is safe to read: our own LLVM has written it, from a valid module.
// LLVM's readers trust their input, so this belongs in a sandbox.
#pragma once

#include "unpoint/diagnostic.h"

#include <llvm/Support/MemoryBufferRef.h>

namespace unpoint::front {

enum class IrForm : uint8_t {
  Text, ///< without debug information of its own, it gets line tables that point into the text
  Bitcode,
  Outline, ///< bitcode, of which no function's body is read: each becomes `unreachable`
};

struct CanonicalIr {
  struct Verdict {
    bool isSound = false;
    uint32_t line = 0; ///< of the fault, in text
    uint32_t column = 0;
  };
  Verdict verdict;
  std::string content; ///< the bitcode, or the message
};

/// A sound module is also little-endian, with 64-bit pointers, and has no oddities. Text must be followed by a zero
/// byte.
CanonicalIr canonicalize(llvm::MemoryBufferRef file, IrForm form);

} // namespace unpoint::front
