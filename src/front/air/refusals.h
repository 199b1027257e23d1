// The parts of Metal that cannot be compiled, so that a message can name the part rather than one of its symbols.
#pragma once

#include "unpoint/interface.h"

#include <llvm/ADT/StringRef.h>

namespace unpoint::front::air {

struct Refusal {
  llvm::StringRef subject;      ///< with its verb, as in "textures are"
  Stage stage = Stage::Compute; ///< what a kernel that uses it really is
  bool isIncidental = false;    ///< it comes with most of the others, which then say more of the function
};

/// The part to which a kind of parameter or the stem of an intrinsic belongs.
std::optional<Refusal> refusalFor(llvm::StringRef name);

} // namespace unpoint::front::air
