#pragma once

#include "unpoint/features.h"

#include <spirv/unified1/spirv.hpp>

namespace unpoint::back::spirv {

struct ModeSpelling {
  spv::Capability capability;
  spv::ExecutionMode mode;
};

/// Of a `shader::FloatMode`, in `SPV_KHR_float_controls`.
constexpr ModeSpelling spellingOf(Feature mode) {
  if (mode == Feature::Specials)
    return {spv::CapabilitySignedZeroInfNanPreserve, spv::ExecutionModeSignedZeroInfNanPreserve};
  if (mode == Feature::RoundEven) return {spv::CapabilityRoundingModeRTE, spv::ExecutionModeRoundingModeRTE};
  return {spv::CapabilityDenormPreserve, spv::ExecutionModeDenormPreserve};
}

} // namespace unpoint::back::spirv
