#pragma once

#include "lower/context.h"

#include <llvm/IR/IRBuilder.h>

namespace unpoint::lower {

/// Leaves a stand-in for a store to part of a word of shared memory: the word at `path` becomes `(word & kept) | set`.
void addNarrowStore(llvm::IRBuilderBase &builder, llvm::ArrayRef<llvm::Value *> path, llvm::Value *kept,
                    llvm::Value *set, bool storesParts);

/// Combines the narrow stores to one word, into a plain store if together they cover it. Each that remains stores
/// its bytes, or changes its word in one atomic step, so that no invocation ever sees a value that none wrote.
/// Needs lowered pointers, and combines more if their indices are simplified. Guarantees that no stand-in is left.
PassFunction lowerNarrowStores;

} // namespace unpoint::lower
