#pragma once

#include "back/glsl/binding_points.h"

namespace unpoint::back::glsl {

/// Warns of each limit that the entry point needs above what its version of OpenGL guarantees, and adds it to its
/// `requiredLimits`.
void checkGuarantees(Job &job, const BindingPoints &points);

} // namespace unpoint::back::glsl
