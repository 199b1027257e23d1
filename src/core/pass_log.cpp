#include "core/pass_log.h"

#include "core/diagnostics.h"

#include <algorithm>
#include <ctime>
#include <iomanip>
#include <sstream>
#include <sys/resource.h>

namespace unpoint {
namespace {

std::chrono::nanoseconds processorTime() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

double peakMegabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

} // namespace

void PassLog::run(std::string_view name, const std::function<void()> &pass, const Subject &subject) {
  if (options.timePasses) {
    const auto start = std::chrono::steady_clock::now();
    const auto used = processorTime();
    pass();
    costs.push_back(
        {std::string(name), std::chrono::steady_clock::now() - start, processorTime() - used, peakMegabytes()});
  } else {
    pass();
  }
  const auto selects = [&](const std::string &wanted) { return wanted == name || wanted == "all"; };
  if (subject.print && std::ranges::any_of(options.printAfter, selects))
    printed += concat("; after ", name, '\n', subject.print(), '\n');
  if (subject.verify && options.verifyEach)
    if (const std::string fault = subject.verify(); !fault.empty()) internalError("after pass '", name, "': ", fault);
}

void PassLog::append(const PassLog &other) {
  printed += other.printed;
  costs.insert(costs.end(), other.costs.begin(), other.costs.end());
}

std::string PassLog::text() const {
  if (costs.empty()) return printed;
  std::ostringstream table;
  table << "elapsed ms    CPU ms   peak MB  pass\n" << std::fixed << std::setprecision(2);
  const auto row = [&](const Cost &cost) {
    for (const double figure : {cost.elapsed.count(), cost.processor.count(), cost.peakMegabytes})
      table << std::setw(10) << figure;
    table << "  " << cost.pass << '\n';
  };
  Cost total{"total"};
  for (const Cost &cost : costs) {
    row(cost);
    total.elapsed += cost.elapsed;
    total.processor += cost.processor;
    total.peakMegabytes = std::max(total.peakMegabytes, cost.peakMegabytes);
  }
  row(total);
  return printed + table.str();
}

} // namespace unpoint
