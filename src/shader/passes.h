#pragma once

#include "core/pass_log.h"
#include "core/target.h"
#include "shader/module.h"

namespace unpoint::shader {

/// Runs the passes that every target needs, between the structurer and a back end.
void prepare(Module &module, const TargetDescription &target, PassLog &log);

/// Runs one of those passes. False if there is none of that name.
bool runPass(std::string_view name, Module &module, const TargetDescription &target);

/// Lets a `PassLog` print and verify the module.
PassLog::Subject subjectOf(const Module &module);

} // namespace unpoint::shader
