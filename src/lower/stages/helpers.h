#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// A device also runs a fragment stage for pixels outside the primitive, for the sake of derivatives, and the atomics
/// of these helper invocations return anything. Needs pointers lowered. Guarantees that each compare-and-exchange seems
/// to succeed there, so that a loop that retries it ends.
PassFunction releaseHelperInvocations;

} // namespace unpoint::lower
