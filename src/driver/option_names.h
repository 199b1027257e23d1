// The check that the names in the options name something.
#pragma once

#include "driver/request.h"
#include "unpoint/metal_library.h"

namespace unpoint::driver {

/// Reports the arguments that the options name, and that none of these entry points has.
void checkArgumentNames(std::span<const Signature> entries, Request &request);

/// For a library whose functions are compiled one by one. Reports the arguments and constants that the options name,
/// and that none of the chosen functions has.
Result checkOptionNames(const MetalLibrary &library, const Options &options);

} // namespace unpoint::driver
