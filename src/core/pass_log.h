#pragma once

#include "unpoint/options.h"

#include <chrono>
#include <functional>
#include <string>

namespace unpoint {

/// Every step of the compiler runs through here, so that all of them can be timed, printed and verified alike.
class PassLog {
public:
  explicit PassLog(const DebugOptions &options) : options(options) {}

  struct Subject {
    std::function<std::string()> print;
    std::function<std::string()> verify; ///< returns what is wrong, or nothing
  };

  void run(std::string_view name, const std::function<void()> &pass, const Subject &subject = {});

  /// What was printed, then the table of times.
  std::string text() const;

private:
  const DebugOptions &options;
  std::string printed;
  std::vector<std::pair<std::string, std::chrono::microseconds>> times;
};

} // namespace unpoint
