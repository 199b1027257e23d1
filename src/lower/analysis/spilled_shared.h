#pragma once

#include "lower/analysis/points_to.h"
#include "unpoint/interface.h"
#include "unpoint/options.h"

namespace unpoint::lower {

/// Whether it is workgroup memory, or the last argument, to which the front end has spilled that.
inline bool holdsWorkgroupVariables(const Region &region, const Signature &signature,
                                    const Specialization &specialization) {
  return region.memory == ir::Memory::Workgroup ||
         (specialization.spilledSharedBytes && region.object->getName() == signature.arguments.back().name);
}

} // namespace unpoint::lower
