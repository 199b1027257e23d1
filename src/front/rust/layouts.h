// A host that was written for rust-gpu puts data where that compiler would read it.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace unpoint::front::rust {

/// What glam's vectors are under rust-gpu.
enum class GlamVectors : uint8_t {
  AsOnCpu,
  AsOnCpuButScalarHere, ///< we need its `scalar-math`, which drops alignments
  Simd                  ///< each has a power of two for its size, and is aligned to that
};

/// Why rust-gpu has some of its numbers elsewhere, and what to do. Empty if it does not. `repeats` as a slice's
/// element.
std::string layoutConflictIn(const llvm::DIType &type, bool repeats, GlamVectors vectors);

/// A `ByteAddressableBuffer` moves a value's fields and not its padding. Refuses that for a type with a conflict.
void expandFieldCopies(llvm::Module &module, GlamVectors vectors);

} // namespace unpoint::front::rust
