#pragma once

#include <string>

namespace unpoint::checks {

struct Report {
  std::string text;
  std::string fault; ///< empty if the check passed
};

} // namespace unpoint::checks
