#pragma once

#include "driver/request.h"
#include "front/front.h"

namespace unpoint::driver {

/// Runs a front end, and gives the result its files and its signatures, with their shadows.
front::Program load(llvm::function_ref<front::Program()> frontEnd, Request &request);

/// Compiles what `frontEnd` loads into the request's result. Options that name no argument of it are ignored.
void compileProgram(llvm::function_ref<front::Program()> frontEnd, Request &request);

} // namespace unpoint::driver
