#pragma once

#include "front/front.h"

namespace unpoint::front {

/// Gives a location to each input and output of `kernels` that has none, so that varyings with equal links meet.
/// `stages` are all that the inputs offer, chosen or not, so that a stage gets the same locations when it is compiled
/// alone.
void assignLocations(std::span<Kernel> kernels, std::span<const EntryPoint *const> stages, const Options &options,
                     Diagnostics &diagnostics);

/// If there are vertex stages among these lowered entry points, warns of each varying that none of them writes.
void warnOfUnwrittenVaryings(std::span<const EntryPoint> entries, Diagnostics &diagnostics);

} // namespace unpoint::front
