// The compiler as a library: inputs and options in; code, interfaces and diagnostics out.
#pragma once

#include "unpoint/diagnostic.h"
#include "unpoint/interface.h"
#include "unpoint/options.h"

#include <span>
#include <string>
#include <vector>

namespace unpoint {

struct Result {
  Status status = Status::Done;
  std::string code; ///< text, or SPIR-V's words as bytes
  std::vector<EntryPoint> entries;
  std::vector<Diagnostic> diagnostics;
  std::vector<std::string> dependencies; ///< every file that was read
  std::string log;                       ///< what `Options::debug` asked for
  std::vector<std::string> absentFiles;  ///< where a header was looked for in vain
};

/// Links the inputs and compiles the chosen entry points into one shader module.
Result compile(std::span<const std::string> paths, const Options &options);

/// Finds the entry points and their arguments, and generates no code.
Result inspect(std::span<const std::string> paths, const Options &options);

// The same two, through the user's disk cache. Inputs in Rust bypass it.
Result compileCached(std::span<const std::string> paths, const Options &options);
Result inspectCached(std::span<const std::string> paths, const Options &options);

/// Runs the named passes on a text file of LLVM IR (`.ll`) or shader IR (`.sir`). `Result::code` is the IR afterwards.
Result runPasses(std::span<const std::string> passes, const std::string &path, const Options &options);

/// The reflection of compiled entry points.
std::string reflectionJson(std::span<const EntryPoint> entries, Target target);

/// What is known of entry points before they are compiled.
std::string inspectionJson(std::span<const EntryPoint> entries);

} // namespace unpoint
