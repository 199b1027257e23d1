#include "cli/commands.h"
#include "cli/failure.h"
#include "cli/heap.h"
#include "cli/help.h"
#include "cli/output_files.h"
#include "unpoint/metal_library.h"
#include "unpoint/runtime.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

namespace unpoint::cli {
namespace {

/// Skips all destructors: freeing what the compiler built would only cost time.
[[noreturn]] void leave(Status status) { std::_Exit(static_cast<int>(status)); }

[[noreturn]] void reportBug(const char *what) {
  llvm::errs() << "unpoint: internal error: " << what
               << "\nThis is a bug in Unpoint. Please report it with the input.\n";
  llvm::sys::PrintStackTrace(llvm::errs());
  llvm::sys::RunInterruptHandlers();
  leave(Status::InternalError);
}

void catchCrashes() {
  llvm::sys::AddSignalHandler([](void *) { reportBug("the program crashed"); }, nullptr);
  llvm::install_fatal_error_handler([](void *, const char *reason, bool) {
    if (auto *recovery = llvm::CrashRecoveryContext::GetCurrent()) recovery->HandleExit(EXIT_FAILURE);
    reportBug(reason);
  });
  // A closed pipe or a limit on file size is then a failed write like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

Status execute(const Request &request) {
  // A crash then becomes a message about one function. Not always, since a stack overflow would go unreported.
  if (std::ranges::any_of(request.inputs, MetalLibrary::isOne)) llvm::CrashRecoveryContext::Enable();
  switch (request.command) {
  case Command::Compile: return compileCommand(request);
  case Command::Inspect: return inspectCommand(request);
  case Command::Pass: return passCommand(request);
  case Command::Run: return runCommand(request);
  case Command::Devices: return devicesCommand();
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
    return execute(parseCommandLine(words));
  } catch (const Failure &failure) {
    llvm::errs() << render({.message = failure.what()});
    return failure.status;
  } catch (const RunError &error) {
    llvm::errs() << render({.message = error.what()});
    return Status::Refused;
  } catch (const std::bad_alloc &) {
    llvm::errs() << "unpoint: error: out of memory\n";
    return Status::Refused;
  } catch (const std::exception &error) {
    reportBug(error.what());
  }
}

} // namespace
} // namespace unpoint::cli

int main(int argc, const char **argv) {
  using namespace unpoint::cli;
  useLargePages();
  catchCrashes();
  leave(executeCommandLine({argv + 1, argv + argc}));
}
