#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::ir {

/// Defines what `module` declares and the bitcode library has, and all that this needs in turn, as internal symbols.
/// Nothing else is read. `resource` is as for `resourcePath`, or an absolute path.
void linkLibrary(llvm::Module &module, llvm::StringRef resource);

/// The same for a library that is split as ir/shards.h says, such as `lib/libclc`. Looks only for mangled names.
void linkShardedLibrary(llvm::Module &module, llvm::StringRef resource);

/// Removes the attributes that name a processor or a C library. LLVM does not inline where two functions' differ.
void dropTargetAttributes(llvm::Function &function);

} // namespace unpoint::ir
