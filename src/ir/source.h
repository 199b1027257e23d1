// Ways back from LLVM IR to the user's source.
#pragma once

#include "unpoint/diagnostic.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

namespace unpoint::ir {

SourcePosition positionOf(const llvm::DILocation *location);
SourcePosition positionOf(const llvm::Function &function);

/// Whether the position is in a system header or a library, not in the user's own code.
bool isLibraryFile(llvm::StringRef path);

/// The innermost position in the user's own code, looking outwards through inlined calls.
SourcePosition userPositionOf(const llvm::Instruction &instruction);

/// Where an instruction uses a variable, which has no position of its own.
std::optional<SourcePosition> firstUseOf(const llvm::Value &variable);

/// Demangled, as the user would write it.
std::string displayName(const llvm::DISubprogram &function);
std::string displayName(const llvm::GlobalValue &value);

} // namespace unpoint::ir
