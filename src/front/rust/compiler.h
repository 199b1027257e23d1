// Rust, through the user's own stable rustc: its unoptimized IR for the host, linked with that of `core`.
#pragma once

#include "front/unit.h"

#include <llvm/Support/MemoryBufferRef.h>

namespace unpoint::front {

/// A crate's root file. It can use the `unpoint` crate, and no other.
Unit compileRust(llvm::MemoryBufferRef file, const Request &request);

/// The library of the package that a `Cargo.toml` describes, with its dependencies.
Unit compileCargo(llvm::MemoryBufferRef manifest, const Request &request);

} // namespace unpoint::front
