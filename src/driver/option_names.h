// The check of names in the options, for a library whose functions are compiled one by one.
#pragma once

#include "unpoint/metal_library.h"

namespace unpoint::driver {

/// Reports the arguments and constants that the options name, and that none of the chosen functions has.
Result checkOptionNames(const MetalLibrary &library, const Options &options);

} // namespace unpoint::driver
