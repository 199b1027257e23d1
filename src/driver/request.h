#pragma once

#include "core/diagnostics.h"
#include "core/pass_log.h"
#include "shader/module.h"
#include "unpoint/compiler.h"

namespace unpoint::driver {

/// The state of one call into the library.
struct Request {
  const Options &options;
  Diagnostics diagnostics;
  PassLog log{options.debug};
  Result result;
};

/// Runs `work` on a large stack, and turns its diagnostics, or whatever it throws, into a result.
Result serve(const Options &options, const std::function<void(Request &)> &work);

inline constexpr std::string_view internalErrorPrefix = "internal compiler error: ";
inline constexpr std::string_view howToReport =
    "this is a bug in Unpoint; please report it where you got Unpoint, with the input, the command and the output of "
    "`unpoint --version`";

/// Gives the result the status of a bug, and messages that say `what` happened and how to report it.
void recordInternalError(Result &result, std::string_view what);

/// A text file without its byte order mark.
std::optional<std::string> readText(const std::string &path, Request &request);

inline bool isShaderIr(const std::string &path) { return path.ends_with(".sir"); }
/// Parses and verifies a text file of shader IR.
std::optional<shader::Module> readShaderIr(const std::string &path, Request &request);

} // namespace unpoint::driver
