// The parts of Metal that cannot be compiled, so that a message can name the part rather than one of its symbols.
#pragma once

#include "unpoint/interface.h"

#include <llvm/ADT/StringRef.h>

namespace unpoint::front::air {

struct Refusal {
  llvm::StringRef subject;      ///< with its verb, as in "tensors are"
  Stage stage = Stage::Compute; ///< what a kernel that uses it really is
};

/// The part to which a kind of parameter or the stem of an intrinsic belongs.
std::optional<Refusal> refusalFor(llvm::StringRef name);

} // namespace unpoint::front::air
