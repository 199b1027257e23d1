#pragma once

#include "driver/request.h"

namespace unpoint::driver {

/// Gives each entry point of the result the buffers that `Options::derivatives` ask for, without bindings. They follow
/// the arguments that it has, in the order of those. Does nothing once the request has failed.
void addShadows(Request &request);

} // namespace unpoint::driver
