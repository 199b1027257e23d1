#pragma once

#include "ir/markers.h"
#include "lower/autodiff/activity.h"

namespace unpoint::lower::autodiff {

/// What would make a gradient wrong when the kernel replays one launch of several: an output that may differ from that
/// launch's, and a float that an earlier launch may have left as the bits of an integer.
llvm::DenseMap<const llvm::Instruction *, ir::Unsupported> obstaclesToReplay(const Kernel &kernel, const Lanes &lanes,
                                                                             const Activity &activity);

} // namespace unpoint::lower::autodiff
