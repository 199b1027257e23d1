#pragma once

#include "device/context.h"

namespace unpoint::device {

/// Opens the device, and gives it the feature `Fma` if it fuses floats, and doubles if it has them. Vulkan does not
/// say, so that is tried once for each driver, and remembered in the cache.
std::shared_ptr<Context> openAndProbe(Adapter adapter);

} // namespace unpoint::device
