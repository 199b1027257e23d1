// What LLVM's verifier accepts, but no compiler of ours writes and later passes are not ready for.
#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::front {

/// Why this verified module is no input after all; empty if it is one.
std::string findOddFault(const llvm::Module &module);

/// Needs a module without such a fault. Leaves no indirect function, no constant that only wraps a symbol, and no
/// malformed hint on a loop. An instruction that no GPU has a meaning for becomes a marker of ir/markers.h.
void removeOddities(llvm::Module &module);

} // namespace unpoint::front
