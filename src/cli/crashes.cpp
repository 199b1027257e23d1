#include "cli/crashes.h"

#include "cli/heap.h"
#include "driver/request.h"

#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>

#include <csignal>
#include <cstdlib>

namespace unpoint::cli {
namespace {

/// LLVM's handlers for recovery would run on the very stack that has overflowed.
void recoverOnSignalStack() {
  llvm::CrashRecoveryContext::Enable();
  struct sigaction action{};
  sigaction(SIGSEGV, nullptr, &action);
  action.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
}

void onFatalError(void * /*data*/, const char *reason, bool /*isCrash*/) {
  if (auto *recovery = llvm::CrashRecoveryContext::GetCurrent()) recovery->HandleExit(EXIT_FAILURE);
  reportBug(reason);
}

} // namespace

void catchCrashes() {
  llvm::sys::AddSignalHandler([](void *) { reportBug("the program crashed"); }, nullptr);
  recoverOnSignalStack();
  llvm::install_fatal_error_handler(onFatalError);
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { throwAllocationFailure(); });
}

void reportBug(std::string_view what) {
  llvm::sys::RunInterruptHandlers();
  llvm::errs() << "unpoint: error: " << driver::internalErrorPrefix << what
               << "\nunpoint: note: " << driver::howToReport << '\n';
  llvm::sys::PrintStackTrace(llvm::errs());
  leave(Status::InternalError);
}

void leave(Status status) { std::_Exit(static_cast<int>(status)); }

} // namespace unpoint::cli
