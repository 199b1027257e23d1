#pragma once

#include "front/unit.h"

namespace unpoint::front {

/// For `--map`. Makes `kernel`, which names any of the candidates, a new function beside that one, which calls it once
/// in each invocation. Its values become buffers, of which invocation `i` takes element `i`, and so does its result.
///
/// A `--broadcast` array gets one more value, of four pairs: for each run of axes that it shares with the result, from
/// the outermost, how many of the result's elements make one step along it, and how many steps it has. Unused pairs are
/// ones.
void mapOverArrays(Kernel &kernel, std::span<const Candidate> candidates, std::span<Unit> units,
                   const Specialization &options, Diagnostics &diagnostics);

} // namespace unpoint::front
