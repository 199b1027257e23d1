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

  /// Adds what was logged elsewhere, such as on another thread.
  void append(const PassLog &other);

  /// What was printed, then the table of costs.
  std::string text() const;

private:
  struct Cost {
    std::string pass;
    std::chrono::duration<double, std::milli> elapsed{};
    std::chrono::duration<double, std::milli> processor{}; ///< of the thread that ran the pass
    double peakMegabytes = 0;                              ///< of the process, up to the pass's end
  };

  const DebugOptions &options;
  std::string printed;
  std::vector<Cost> costs;
};

} // namespace unpoint
