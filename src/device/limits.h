// Beyond a limit, a driver's behaviour is undefined. Each of these throws a `RunError` that names the one exceeded.
#pragma once

#include "device/pipeline.h"
#include "unpoint/draw.h"

namespace unpoint::device {

void checkLimits(const PipelineDescription &pipeline, const Adapter &adapter);
void checkLimits(const Drawing &drawing, const Adapter &adapter);
void checkGroups(const Size3 &groups, const Adapter &adapter);
/// Of what one of the pipeline's slots is given.
void checkBoundBytes(uint64_t bytes, VkDescriptorType type, const Pipeline &pipeline);

} // namespace unpoint::device
