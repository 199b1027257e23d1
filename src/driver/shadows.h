#pragma once

#include "driver/request.h"

namespace unpoint::driver {

/// Gives each signature of the result the buffers that the derivatives ask for. They follow
/// the arguments that it has, in the order of those. Does nothing once the request has failed.
void addShadows(Request &request);

} // namespace unpoint::driver
