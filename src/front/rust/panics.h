#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::front::rust {

/// Makes each panic a trap, with the message and position that Rust would print. Needs `core` linked in. Guarantees no
/// call of the panic handler, and that no formatting code is reachable only through a panic.
///
/// Every panic ends in a function that calls the handler. Its message and position come down to that one as arguments,
/// so the functions in between are inlined until they are constants.
void replacePanics(llvm::Module &module);

} // namespace unpoint::front::rust
