// Turns the records of a print buffer into text.
#include "abi/alignment.h"
#include "abi/error.h"
#include "core/print_format.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace unpoint {
namespace {

using Kind = PrintedValue::Kind;
using Span = std::span<const uint8_t>;

/// For a width or a precision, so that a stray number cannot exhaust the host's memory.
constexpr int64_t maxAmount = 1 << 20;

[[noreturn]] void damaged() { fail("the print buffer was overwritten"); }

Span take(Span &words, uint64_t bytes) {
  const uint64_t padded = alignUp(bytes, 4);
  if (padded > words.size()) damaged();
  return std::exchange(words, words.subspan(padded)).first(bytes);
}

uint64_t bitsIn(Span bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), std::min(bytes.size(), sizeof bits));
  return bits;
}

uint32_t takeWord(Span &words) { return bitsIn(take(words, 4)); }

double floatWith(uint64_t bits, size_t size) {
  if (size == sizeof(_Float16)) return static_cast<double>(std::bit_cast<_Float16>(static_cast<uint16_t>(bits)));
  return size == sizeof(float) ? std::bit_cast<float>(static_cast<uint32_t>(bits)) : std::bit_cast<double>(bits);
}

std::string formatted(const char *format, auto... arguments) {
  std::string text(std::max(std::snprintf(nullptr, 0, format, arguments...), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, format, arguments...);
  return text;
}

struct Value {
  PrintedValue type;
  Span bytes;

  std::string text() const { return {bytes.begin(), bytes.end()}; }
};

Value takeValue(Span &words, const PrintedValue &type) {
  const uint32_t bytes = type.kind == Kind::String ? takeWord(words) : type.size * type.lanes;
  return {type, take(words, bytes)};
}

/// One call of `printf`. The C library formats each value, under a conversion that is built here from checked parts.
class Call {
public:
  Call(std::span<const Value> values, std::string &out) : values(values), out(out) {}

  void print(std::string_view text) {
    const PrintFormat format = parsePrintFormat(text);
    if (!format.fault.empty()) fail("the kernel's printf failed: ", format.fault);
    for (const Conversion &conversion : format.conversions) print(conversion);
    out += format.textAfter;
  }

private:
  const Value &next() {
    if (values.empty()) fail("the kernel's printf failed: the format needs more arguments");
    return std::exchange(values, values.subspan(1)).front();
  }

  int amountOf(const Conversion::Amount &amount, int otherwise) {
    const int number = amount.isArgument ? static_cast<int>(bitsIn(next().bytes)) : amount.number.value_or(otherwise);
    if (std::abs(int64_t{number}) > maxAmount) fail("the kernel's printf failed: a width or precision of ", number);
    return number;
  }

  void print(const Conversion &conversion) {
    out += conversion.textBefore;
    flags = conversion.flags;
    width = amountOf(conversion.width, 0);
    precision = amountOf(conversion.precision, -1);
    const Value &value = next();
    if ((conversion.letter == 's') != (value.type.kind == Kind::String))
      fail("the kernel's printf failed: '%", conversion.letter, "' does not suit its argument");
    if (conversion.letter == 's') return write("s", value.text().c_str());
    for (size_t lane = 0; lane < value.type.lanes; ++lane) {
      if (lane) out += ',';
      printNumber(conversion, value.type.kind, value.bytes.subspan(lane * value.type.size, value.type.size));
    }
  }

  void printNumber(const Conversion &conversion, Kind kind, Span bytes) {
    const char letter = conversion.letter;
    const uint64_t bits = bitsIn(bytes);
    const auto size = static_cast<uint32_t>(bytes.size());
    const unsigned unused = 64 - std::clamp(8 * size, 8U, conversion.integerBits);
    if (letter == 'c') {
      write("c", static_cast<int>(bits));
    } else if (letter == 'p') {
      write("s", bits ? formatted("0x%jx", uintmax_t{bits}).c_str() : "(nil)");
    } else if (letter == 'd' || letter == 'i') {
      write("jd", static_cast<intmax_t>(bits << unused) >> unused);
    } else if (std::string_view("ouxX").find(letter) != std::string_view::npos) {
      write({'j', letter}, uintmax_t{bits << unused >> unused});
    } else {
      write({letter}, floatWith(bits, kind == Kind::Float ? size : sizeof(double)));
    }
  }

  template <class Argument> void write(const std::string &ending, Argument argument) {
    out += formatted(concat('%', flags, "*.*", ending).c_str(), width, precision, argument);
  }

  std::span<const Value> values; ///< those that are left
  std::string &out;
  std::string flags;
  int width = 0;
  int precision = -1;
};

} // namespace

Diagnostic warningOfLostCalls(const Printout &printout) {
  return {.severity = Severity::Warning,
          .message = concat("the print buffer was full, and ", printout.lostCalls,
                            " of the calls printed nothing; enlarge it with --print-buffer BYTES")};
}

Printout decodePrints(const EntryPoint &entry, std::span<const uint8_t> buffer) {
  PrintHeader header{};
  std::memcpy(&header, take(buffer, sizeof header).data(), sizeof header);
  buffer = buffer.first(std::min<uint64_t>(buffer.size(), uint64_t{header.words} * 4));

  Printout printout{.lostCalls = header.lost};
  while (!buffer.empty()) {
    const uint32_t number = takeWord(buffer);
    if (number == 0) break; // the first record that did not fit
    if (number > entry.prints.size()) damaged();
    const PrintSite &site = entry.prints[number - 1];
    std::vector<Value> values;
    values.reserve(site.values.size());
    for (const PrintedValue &type : site.values) values.push_back(takeValue(buffer, type));
    Call(std::span(values).subspan(site.format ? 0 : 1), printout.text)
        .print(site.format ? *site.format : values[0].text());
  }
  return printout;
}

} // namespace unpoint
