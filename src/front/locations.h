#pragma once

#include "front/front.h"

namespace unpoint::front {

/// Gives a location to each input and output of `kernels` that has none, so that varyings with equal links meet.
/// `stages` are all that the inputs offer, chosen or not, so that a stage gets the same locations when it is compiled
/// alone. Warns of a varying that a chosen fragment stage reads and no chosen vertex stage writes.
void assignLocations(std::span<Kernel> kernels, std::span<const EntryPoint *const> stages, const Options &options,
                     Diagnostics &diagnostics);

} // namespace unpoint::front
