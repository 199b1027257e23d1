#include "core/pass_log.h"

#include "core/diagnostics.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace unpoint {

void PassLog::run(std::string_view name, const std::function<void()> &pass, const Subject &subject) {
  const auto start = std::chrono::steady_clock::now();
  pass();
  if (options.timePasses)
    times.emplace_back(name, duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start));
  const auto selects = [&](const std::string &wanted) { return wanted == name || wanted == "all"; };
  if (subject.print && std::ranges::any_of(options.printAfter, selects))
    printed += concat("; after ", name, '\n', subject.print(), '\n');
  if (subject.verify && options.verifyEach)
    if (const std::string fault = subject.verify(); !fault.empty()) internalError("after pass '", name, "': ", fault);
}

std::string PassLog::text() const {
  if (times.empty()) return printed;
  std::ostringstream table;
  const auto row = [&](std::string_view name, std::chrono::duration<double, std::milli> time) {
    table << std::fixed << std::setprecision(2) << std::setw(10) << time.count() << " ms  " << name << '\n';
  };
  std::chrono::microseconds total{};
  for (const auto &[name, time] : times) {
    row(name, time);
    total += time;
  }
  row("total", total);
  return printed + table.str();
}

} // namespace unpoint
