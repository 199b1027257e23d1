// Whether a package is written for rust-gpu, and what Cargo must then be told.
#pragma once

#include "front/rust/layouts.h"
#include "front/rust/toolchain.h"
#include "unpoint/options.h"

namespace unpoint::front::rust {

/// rustc's flags for code that expects rust-gpu's target. guest/rust/wrap-for-spirv.sh chooses the crates that keep
/// them.
std::vector<std::string> spirvFlags();

struct SpirvStdUse {
  std::vector<std::string> cargoFlags; ///< they give that crate the package's own `glam`
  GlamVectors vectors = GlamVectors::AsOnCpu;
};

/// Nothing unless the package depends on `spirv-std`.
std::optional<SpirvStdUse> findSpirvStd(const std::string &manifest, const Toolchain &toolchain,
                                        const SourceOptions &options);

} // namespace unpoint::front::rust
