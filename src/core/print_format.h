// The formats of `printf` in C and in OpenCL C, which both the compiler and the decoder of the print buffer read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace unpoint {

/// `%[flags][width][.precision][vN][length]letter`
struct Conversion {
  /// A width or a precision.
  struct Amount {
    bool isArgument = false; ///< `*`
    std::optional<int> number;
  };

  std::string textBefore; ///< with `%` for each `%%`
  std::string flags;
  Amount width;
  Amount precision;
  uint32_t integerBits = 32;
  char letter = 0;
};

struct PrintFormat {
  std::vector<Conversion> conversions;
  std::string textAfter;
  std::string fault; ///< why it cannot be printed; empty if it can
};

PrintFormat parsePrintFormat(std::string_view text);

} // namespace unpoint
