#pragma once

#include "lower/autodiff/activity.h"
#include "lower/autodiff/ownership.h"

namespace unpoint::lower::autodiff {

/// Several invocations may store one value to one element, and then just one of them must get its adjoint.
/// This is how reverse mode sees to that in a region.
struct Repeats {
  enum class Remedy : uint8_t {
    None,         ///< no two invocations store to an element
    Take,         ///< each swaps the adjoint for zero; seeds are put back once the group is done
    Claim,        ///< the seed is only read, by the first to claim it
    TakeAndCheck, ///< as `Take`, which is wrong if two groups share an element, so claims find out and trap
  };

  Remedy remedy = Remedy::None;
  llvm::SmallVector<RowLimit, 1> limits; ///< what each store must check, for `None` to be right
  unsigned floatSize = 4;                ///< in bytes, of the smallest that is stored, or 4 if that is less
};

Repeats findRepeats(const Kernel &kernel, const Lanes &lanes, const Activity &activity, const Uniformity &uniformity,
                    const Region &region);

} // namespace unpoint::lower::autodiff
