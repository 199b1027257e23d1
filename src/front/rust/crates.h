#pragma once

#include "front/rust/layouts.h"
#include "front/rust/toolchain.h"
#include "front/unit.h"

namespace unpoint::front::rust {

/// Makes a unit of the crate that has the entry points, the `.rlib` files of its dependencies, and the standard
/// library.
Unit assemble(std::unique_ptr<llvm::Module> root, llvm::ArrayRef<std::string> dependencies, const Toolchain &toolchain,
              const Request &request, GlamVectors vectors = GlamVectors::AsOnCpu);

} // namespace unpoint::front::rust
