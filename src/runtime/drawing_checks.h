#pragma once

#include "unpoint/draw.h"

namespace unpoint::runtime {

/// Throws a `RunError` unless the stages, the geometry and the frame fit each other.
void checkDrawing(const Drawing &drawing);

} // namespace unpoint::runtime
