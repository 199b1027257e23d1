#pragma once

#include <llvm/IR/Module.h>

namespace unpoint::front::rust {

/// Without `std`, glam and `num_traits` take their maths from the `libm` crate. Under rust-gpu its functions are the
/// device's, so this makes them the C library's, which can be.
void replaceLibmCrate(llvm::Module &module);

} // namespace unpoint::front::rust
