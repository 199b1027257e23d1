#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::front::rust {

/// Marks each static with interior mutability as shared by the dispatch, unless it has a mark. Needs the debug
/// information's types.
void shareStaticsWithCells(llvm::Module &module);

} // namespace unpoint::front::rust
