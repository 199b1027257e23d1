#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// With the feature for it, replaces each sum of the products of the four bytes of two words by one operation. Needs
/// pointers lowered, since only then are bytes in memory parts of words.
PassFunction findDotProducts;

} // namespace unpoint::lower
