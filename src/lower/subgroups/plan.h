#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// How an entry point's subgroups lie on the device. guest/subgroups/plan.h is the library's view of it.
struct SubgroupPlan {
  explicit SubgroupPlan(const Context &context) : deviceLanes(context.target.subgroupSize) {
    constexpr uint32_t widest = 32; // through memory
    const bool takesAnyWidth = !context.signature.subgroupSize;
    // Subgroups of unknown width are of no use in building a given one.
    if (!deviceLanes && !(takesAnyWidth && context.target.has(Feature::Subgroups))) deviceLanes = 1;
    const auto [x, y, z] = context.signature.workgroupSize;
    isOrdered = context.target.lanesFollowLocalIndex || (deviceLanes && x * y * z % deviceLanes == 0);
    if (!isOrdered && (!takesAnyWidth || context.specialization.exactGrid)) deviceLanes = 1;
    lanes = !takesAnyWidth ? context.signature.subgroupSize : deviceLanes == 1 ? widest : deviceLanes;
  }

  bool isNative() const { return lanes == deviceLanes && deviceLanes != 1; }
  bool usesMemory() const { return lanes > deviceLanes; }

  uint32_t lanes;       ///< of the kernel's subgroup; 0 if it is the device's, whose width is not known
  uint32_t deviceLanes; ///< 1 if the device's subgroups are not used; 0 if their width is not known
  /// The device's lanes follow the local index, or can be made to, since its subgroups are full (shader/lanes.h).
  bool isOrdered;
};

} // namespace unpoint::lower
