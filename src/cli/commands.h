#pragma once

#include "cli/request.h"
#include "unpoint/compiler.h"

namespace unpoint::cli {

Status compileCommand(const Request &request);
/// Compiles each function of a Metal library into files of its own.
Status compileLibrary(const Request &request);
Status inspectCommand(const Request &request);
Status passCommand(const Request &request);
Status runCommand(const Request &request);
/// What `run` does with a vertex and a fragment stage.
Status drawCommand(const Request &request, const Result &parsed, double parseSeconds);
Status devicesCommand(const Request &request);
Status serveCommand();

/// Prints the log and the diagnostics, and says whether the request was done.
bool report(const Result &result);

} // namespace unpoint::cli
