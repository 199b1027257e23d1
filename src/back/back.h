#pragma once

#include "core/diagnostics.h"
#include "core/pass_log.h"
#include "core/target.h"
#include "shader/module.h"

#include <span>

namespace unpoint::back {

/// What a back end works on. It may change the module as it lowers it for its target.
struct Job {
  shader::Module &module;
  /// One for each of the module's entries, in order. The back end sets `symbol`.
  std::span<EntryPoint> entries;
  const TargetOptions &options;
  const TargetDescription &target;
  Diagnostics &diagnostics;
  PassLog &log;
};

/// Returns the code for `job.options.language`, or reports why there is none.
std::string generate(Job &job);

} // namespace unpoint::back
