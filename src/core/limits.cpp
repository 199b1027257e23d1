#include "core/limits.h"

#include "core/text.h"

namespace unpoint {
namespace {

std::string inGroupsOfThree(uint64_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

} // namespace

std::string Limit::amount() const {
  if (unit == Unit::Count) return inGroupsOfThree(most);
  if (unit == Unit::Seconds) return concat(most, " seconds");
  return most % limit::MiB ? concat(most / limit::KiB, " KiB") : concat(inGroupsOfThree(most / limit::MiB), " MiB");
}

std::string Limit::exceededBy(std::string_view subject) const {
  return concat(subject.empty() ? "this" : subject, " exceeds the limit on ", name, " (", amount(), ')',
                advice.empty() ? "" : "; ", advice);
}

} // namespace unpoint
