// Which stages `unpoint run` draws with.
#pragma once

#include "cli/request.h"
#include "unpoint/compiler.h"

namespace unpoint::cli {

/// As `inspect` describes them.
struct StagePair {
  std::optional<Signature> vertex; ///< none if the fragment stage is drawn over the whole frame
  Signature fragment;
};

StagePair chooseStages(std::span<const Signature> entries, const Request &request);

/// A vertex stage whose three vertices cover the frame. It gives the compiled fragment stage one varying, if that takes
/// two floats: the place in the frame, from 0,0 at the top left to 1,1.
Result compileWholeFrame(const EntryPoint &fragment);

} // namespace unpoint::cli
