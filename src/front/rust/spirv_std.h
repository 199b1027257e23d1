// Whether a package is written for rust-gpu, and what Cargo must then be told.
#pragma once

#include "front/rust/toolchain.h"
#include "unpoint/options.h"

namespace unpoint::front::rust {

/// rustc's flags for code that expects rust-gpu's target. guest/rust/wrap-for-spirv.sh chooses the crates that keep
/// them.
std::vector<std::string> spirvFlags();

/// Nothing unless the package depends on `spirv-std`. Else Cargo's flags that give that crate the package's own `glam`.
std::optional<std::vector<std::string>> flagsForSpirvStd(const std::string &manifest, const Toolchain &toolchain,
                                                         const SourceOptions &options);

} // namespace unpoint::front::rust
