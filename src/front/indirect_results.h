#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::front {

/// Clang's nvptx64 convention returns any struct or union as one LLVM value. This makes the caller pass memory for the
/// result, as a CPU's conventions do, in two cases:
///  - It is large, and later passes would take it apart number by number.
///  - It holds a union whose LLVM type, which is that of one member, has padding. Another member may have data there.
/// Needs the names that Clang gave the types, which linking loses.
void returnByAddress(llvm::Module &module);

} // namespace unpoint::front
