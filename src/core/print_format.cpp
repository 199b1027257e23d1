#include "core/print_format.h"

#include "core/text.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace unpoint {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view letters = "diouxXcspfFeEgGaA";

/// The longer come first. `hl` is OpenCL's, for the lanes of a vector.
constexpr std::pair<std::string_view, uint32_t> lengths[] = {{"hh", 8}, {"hl", 32}, {"ll", 64}, {"h", 16}, {"l", 64},
                                                             {"j", 64}, {"z", 64},  {"t", 64},  {"L", 64}};

bool consume(std::string_view &text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view takeAnyOf(std::string_view &text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

Conversion::Amount takeAmount(std::string_view &text) {
  if (consume(text, "*")) return {.isArgument = true};
  const std::string_view written = takeAnyOf(text, digits);
  if (written.empty()) return {};
  int number = INT32_MAX; // stays if it is too large
  std::from_chars(written.data(), written.data() + written.size(), number);
  return {.number = number};
}

/// Reads what follows a `%`. Returns whether it is supported.
bool takeConversion(std::string_view &text, Conversion &conversion) {
  conversion.flags = takeAnyOf(text, "-+ #0'");
  conversion.width = takeAmount(text);
  if (consume(text, ".")) {
    conversion.precision = takeAmount(text);
    if (!conversion.precision.isArgument && !conversion.precision.number) conversion.precision.number = 0;
  }
  // The value itself says how many lanes it has.
  if (consume(text, "v")) takeAnyOf(text, digits);
  const auto *length = std::ranges::find_if(lengths, [&](const auto &row) { return consume(text, row.first); });
  if (text.empty()) return false;
  conversion.letter = text.front();
  text.remove_prefix(1);
  if (length != std::end(lengths)) {
    if (conversion.letter == 's' || conversion.letter == 'c') return false; // wide characters
    conversion.integerBits = length->second;
  }
  return letters.find(conversion.letter) != std::string_view::npos;
}

} // namespace

PrintFormat parsePrintFormat(std::string_view text) {
  PrintFormat format;
  while (!text.empty()) {
    const std::string_view start = text;
    if (consume(text, "%%")) {
      format.textAfter += '%';
    } else if (!consume(text, "%")) {
      format.textAfter += text.front();
      text.remove_prefix(1);
    } else if (Conversion conversion; takeConversion(text, conversion)) {
      conversion.textBefore = std::exchange(format.textAfter, {});
      format.conversions.push_back(std::move(conversion));
    } else {
      format.fault = concat("the conversion '", start.substr(0, start.size() - text.size()), "' is not supported");
      break;
    }
  }
  return format;
}

} // namespace unpoint
