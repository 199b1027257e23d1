#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::ir {

/// Defines what `module` declares and the bitcode library has, and all that this needs in turn, as internal symbols.
/// Nothing else is read. `resource` is as for `resourcePath`, or an absolute path.
void linkLibrary(llvm::Module &module, llvm::StringRef resource);

/// The same for OpenCL's built-ins, which are also the maths library. They are split as ir/shards.h says.
void linkBuiltIns(llvm::Module &module);

/// Removes the attributes that name a processor or a C library. LLVM does not inline where two functions' differ.
void dropTargetAttributes(llvm::Function &function);

} // namespace unpoint::ir
