#include "cli/commands.h"
#include "cli/crashes.h"
#include "cli/failure.h"
#include "cli/help.h"
#include "cli/output_files.h"
#include "nvcc/nvcc.h"
#include "unpoint/runtime.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/raw_ostream.h>

#include <csignal>
#include <fcntl.h>
#include <unistd.h>

namespace unpoint::cli {
namespace {

/// Makes a write to a closed stream, or past a limit on file size, fail like any other.
void prepareStreams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Otherwise the next file to be opened would take the stream's number, and get its text.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0) open("/", O_PATH);
}

Status execute(const Request &request) {
  switch (request.command) {
  case Command::Compile: return compileCommand(request);
  case Command::Inspect: return inspectCommand(request);
  case Command::Pass: return passCommand(request);
  case Command::Run: return runCommand(request);
  case Command::Devices: return devicesCommand(request);
  case Command::Serve: return serveCommand();
  case Command::Help: printOut(helpText()); break;
  case Command::Manual: printOut(manualPage()); break;
  case Command::Complete: printOut(completions(request.inputs)); break;
  case Command::Version: printOut("unpoint " UNPOINT_VERSION " (LLVM " LLVM_VERSION_STRING ")\n"); break;
  }
  return Status::Done;
}

Status executeCommandLine(std::span<const char *const> words) {
  try {
    if (const std::string_view name = words.front(); name.ends_with("nvcc") || name.ends_with("hipcc"))
      return nvcc::run(words.subspan(1));
    return execute(parseCommandLine(words.subspan(1)));
  } catch (const Failure &failure) {
    llvm::errs() << render({.message = failure.what()});
    return failure.status;
  } catch (const RunError &error) {
    llvm::errs() << render({.message = error.what()});
    return Status::Refused;
  } catch (const std::bad_alloc &) {
    reportBug("out of memory");
  } catch (const std::exception &error) {
    reportBug(error.what());
  }
}

} // namespace
} // namespace unpoint::cli

int main(int argc, const char **argv) {
  using namespace unpoint::cli;
  catchCrashes();
  prepareStreams();
  leave(executeCommandLine({argv, argv + argc}));
}
