#pragma once

#include "unpoint/options.h"

namespace unpoint {

/// What the target-independent passes need to know of a target.
struct TargetTraits {
  Target target;
  std::string_view name;
  std::string_view extension;
  FeatureSet features;    ///< those that its back end can express
  bool knowsBufferLength; ///< else the host passes it
  bool knowsGroupCount;   ///< else the host passes it
  bool hasFences;         ///< else only relaxed atomics are possible

  bool knowsSubgroupId = false;    ///< and their count; else both follow from the local index
  bool hasSubgroupBarrier = false; ///< else the whole workgroup meets

  bool combinesSamplers = false; ///< a texture and a sampler may share one binding
};

const TargetTraits &traitsOf(Target target);

/// The features that the options allow and their target can express.
inline FeatureSet usableFeatures(const Options &options) {
  return options.features & traitsOf(options.target).features;
}

} // namespace unpoint
