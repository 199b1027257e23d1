#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace unpoint::lower {

/// The blocks that the source has inside a loop, although they lie on a way out of it.
///
/// A front end writes blocks in the order of the source, so the text reaches from the header to the loop's last block,
/// and on to the block that Clang names as its end. In optimized IR the order means nothing, and there are none.
llvm::DenseSet<const llvm::BasicBlock *> blocksWrittenIn(const llvm::Loop &loop, const llvm::DominatorTree &dominators);

} // namespace unpoint::lower
