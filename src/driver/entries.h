#pragma once

#include "driver/request.h"
#include "front/front.h"

namespace unpoint::driver {

/// Lowers and structures the program's kernels, and completes `Result::entries`. Uses up the program's module.
///
/// Each is lowered in a module of its own, since its arguments decide what every pointer can reach. Those of a large
/// program are lowered on several threads, with the same result for any number of them.
void addEntries(front::Program &program, shader::Module &shaders, Request &request);

} // namespace unpoint::driver
