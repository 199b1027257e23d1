// Runs a function that bad input may crash, hang or corrupt, in processes of its own.
#pragma once

#include <llvm/Support/Error.h>

#include <memory>
#include <mutex>
#include <vector>

namespace unpoint::front {

/// Each process is a fork of this one, with no file, signal handler or memory in common, and serves one call at a time.
/// Processes are kept for later calls, and end with the sandbox. Several threads may call at once.
class Sandbox {
public:
  using Function = std::string (*)(const std::string &input);

  explicit Sandbox(Function function);
  ~Sandbox();

  /// What the function returns. An error if it crashes, or takes more time or memory than an input of this size can
  /// need; the message then completes "it ...". Throws `std::system_error` if no process can be started.
  llvm::Expected<std::string> call(llvm::StringRef input);

private:
  class Process;
  std::unique_ptr<Process> takeIdle();

  Function function;
  std::mutex mutex;
  std::vector<std::unique_ptr<Process>> idle;
};

} // namespace unpoint::front
