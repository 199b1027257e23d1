#pragma once

#include "front/rust/layouts.h"
#include "front/rust/variables.h"
#include "front/unit.h"

namespace unpoint::front::rust {

/// The functions of a crate that attributes mark, and its other external ones, described from their debug information.
/// Gives each marked one an external name, and the parameters that `Kernel` describes.
std::vector<Candidate> candidatesOf(llvm::Module &crate, const FieldMarks &marks, GlamVectors vectors,
                                    const SourceOptions &options, Diagnostics &diagnostics);

/// Whether `#[spirv]` marks any of its functions.
bool isWrittenForRustGpu(llvm::Module &crate);

} // namespace unpoint::front::rust
