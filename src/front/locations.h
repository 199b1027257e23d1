#pragma once

#include "front/front.h"

namespace unpoint::front {

/// The members of a struct parameter can be named with the parameter or without it, and only the other inputs and
/// stages tell which is meant. A front end gives `input` the likelier name and offers the other, which `link` then
/// holds until `assignLocations` has chosen.
void offerOtherName(StageVariable &input, std::string_view parameter, std::string_view name);

/// Gives a location to each input and output of `kernels` that has none, so that varyings with equal links meet.
/// `offered` are all stages of the inputs, chosen or not, so that a stage gets the same locations when it is compiled
/// alone.
void assignLocations(std::span<Kernel> kernels, std::span<const Signature *const> offered,
                     const Specialization &specialization, Diagnostics &diagnostics);

/// If there are vertex stages among these lowered entry points, warns of each varying that none of them writes.
void warnOfUnwrittenVaryings(std::span<const EntryPoint> entries, Diagnostics &diagnostics);

} // namespace unpoint::front
