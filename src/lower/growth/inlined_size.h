// A driver inlines every call, which can multiply a shader's size until it never finishes compiling.
#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::lower {

/// The instructions of each function once all of its calls are inlined.
using InlinedSizes = llvm::DenseMap<const llvm::Function *, uint64_t>;
InlinedSizes inlinedSizes(llvm::ArrayRef<llvm::Function *> calleesFirst);

/// Sharing a function smaller than this would cost more than its copies do.
inline constexpr uint64_t leastSharedSize = 100;

/// A driver would turn a shorter array into a choice among registers at each access.
inline constexpr uint32_t longerThanRegisters = 65;

/// None for a choice that can become selects. A `switch` counts as one for each arm with an access that is not private.
/// The others cost a driver little.
uint64_t branchesOf(const llvm::Instruction &instruction);
InlinedSizes inlinedBranches(llvm::Module &module);

/// About how many branches a driver will have, once it has inlined what `share-calls` leaves it.
uint64_t branchesForDriver(llvm::Module &module);

/// Whether the entry point would grow too much for a driver.
bool isTooLargeInlined(llvm::Module &module);

/// Whether the entry point, with every call inlined, would keep a driver busy for many seconds. Its time goes by the
/// branches: code without any costs little.
bool hasTooManyBranches(llvm::Module &module);

} // namespace unpoint::lower
