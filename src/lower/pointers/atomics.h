#pragma once

#include "core/operations.h"
#include "lower/context.h"

#include <llvm/IR/Instructions.h>

namespace unpoint::lower {

/// Guarantees that every atomic update is a relaxed one that a GPU has, on a 32-bit integer. The others become loops of
/// compare-and-swap, orderings become fences, and what the target cannot give becomes an error marker.
PassFunction expandAtomics;

/// The GPU's own operation for an update, if it has one.
std::optional<Op> atomicOperation(llvm::AtomicRMWInst::BinOp update);

} // namespace unpoint::lower
