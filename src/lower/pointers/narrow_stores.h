#pragma once

#include "lower/context.h"

#include <llvm/IR/Instructions.h>

namespace unpoint::lower {

/// Marks an atomic `and` or `or` as one half of a store to part of a word, not an atomic that the user asked for.
void markAsNarrowStore(llvm::CallInst &update);

/// Combines narrow stores to one word of shared memory, into a plain store if together they cover it.
/// Needs lowered pointers with simplified indices. Only speed depends on it.
PassFunction mergeNarrowStores;

} // namespace unpoint::lower
