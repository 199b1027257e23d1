#pragma once

#include "device/context.h"

namespace unpoint::device {

VkCompareOp compareOpOf(SamplerState::Compare compare);

struct Sampler : Resource {
  /// The state must not count pixels.
  Sampler(std::shared_ptr<Context> owner, const SamplerState &wanted);

  Owned<VkSampler> handle;
};

} // namespace unpoint::device
