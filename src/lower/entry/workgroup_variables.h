#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Has each workgroup start by storing the initializers of its variables, and synchronizing. A variable that starts
/// undefined costs nothing. Needs to come after the constructors are called, so that it runs before them. Guarantees
/// that workgroup variables are declarations.
PassFunction initializeWorkgroupVariables;

} // namespace unpoint::lower
