#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Defines the symbols of <unpoint/subgroup.h> from guest/subgroups, fitted to this entry point's width and device.
/// The library has a constructor and calls the other symbols of <unpoint/gpu.h>, so this comes before their passes.
///
/// Guarantees: every exchange among lanes, even one through memory, reaches an operation whose effect is `Converges`.
PassFunction linkSubgroups;

/// Whether that pass has anything to link.
bool callsSubgroupLibrary(const llvm::Module &module);

/// Whether that pass found any use of subgroups, be their width known or not.
bool usesSubgroups(const llvm::Module &module);

/// Whether it is the workgroup memory through which lanes vote.
bool holdsLaneVotes(const llvm::Value &variable);

} // namespace unpoint::lower
