#pragma once

#include "core/diagnostics.h"

#include <llvm/IR/Module.h>

namespace unpoint::front::rust {

/// From level 1 up, rustc would copy barriers and subgroup operations into branches. The last level on its command line
/// counts, so this follows the user's flags.
constexpr const char *unoptimized = "-Copt-level=0";

/// The script in the cache through which Cargo runs rustc for the user's own crates.
constexpr const char *wrapperName = "wrap-rustc.sh";
/// The one for every crate of a package that is written for rust-gpu.
constexpr const char *spirvWrapperName = "wrap-for-spirv.sh";

/// The user's rustc, and what has been prepared for it in the user's cache folder.
struct Toolchain {
  std::string triple;
  /// Holds `core.bc` and `alloc.bc`, without debug information, and the `unpoint` crate.
  std::string cache;
};

/// Fills the cache if this is the first use of this rustc.
std::optional<Toolchain> findToolchain(Diagnostics &diagnostics);

/// rustc's flags for every crate of a kernel.
std::vector<std::string> crateFlags();

/// The symbols of the machine code that a build script has put into an `.rlib`, which `readRlib` has read.
std::vector<std::string> machineCodeIn(const std::string &path);

/// The code in an `.rlib`: a module for each of its object files.
std::vector<std::unique_ptr<llvm::Module>> readRlib(const std::string &path, llvm::LLVMContext &context,
                                                    Diagnostics &diagnostics);

} // namespace unpoint::front::rust
