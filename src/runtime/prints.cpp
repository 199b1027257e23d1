// Turns the records of a print buffer into text.
#include "core/print_format.h"
#include "runtime/error.h"
#include "runtime/numbers.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <cstring>

namespace unpoint {
namespace {

using runtime::fail;
using Kind = PrintedValue::Kind;
using Span = std::span<const uint8_t>;

/// For a width or a precision, so that a stray number cannot exhaust the host's memory.
constexpr int64_t maxAmount = 1 << 20;

[[noreturn]] void damaged() { fail("the print buffer was overwritten"); }

Span take(Span &words, uint64_t bytes) {
  const uint64_t padded = llvm::alignTo(bytes, 4);
  if (padded > words.size()) damaged();
  return std::exchange(words, words.subspan(padded)).first(bytes);
}

uint64_t bitsIn(Span bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), std::min(bytes.size(), sizeof bits));
  return bits;
}

uint32_t takeWord(Span &words) { return bitsIn(take(words, 4)); }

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
  Call(std::span<const Value> values, llvm::raw_ostream &out) : values(values), out(out) {}

  void print(std::string_view text) {
    const PrintFormat format = parsePrintFormat(text);
    if (!format.fault.empty()) fail("the kernel's printf failed: ", format.fault);
    for (const Conversion &conversion : format.conversions) print(conversion);
    out << format.textAfter;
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
    out << conversion.textBefore;
    flags = conversion.flags;
    width = amountOf(conversion.width, 0);
    precision = amountOf(conversion.precision, -1);
    const Value &value = next();
    if ((conversion.letter == 's') != (value.type.kind == Kind::String))
      fail("the kernel's printf failed: '%", conversion.letter, "' does not suit its argument");
    if (conversion.letter == 's') return write("s", value.text().c_str());
    llvm::ListSeparator comma(",");
    for (size_t lane = 0; lane < value.type.lanes; ++lane) {
      out << comma;
      printNumber(conversion, value.type.kind, value.bytes.subspan(lane * value.type.size, value.type.size));
    }
  }

  void printNumber(const Conversion &conversion, Kind kind, Span bytes) {
    const char letter = conversion.letter;
    const uint64_t bits = bitsIn(bytes);
    const auto size = static_cast<uint32_t>(bytes.size());
    const unsigned used = std::min(conversion.integerBits, 8 * size);
    if (letter == 'c') {
      write("c", static_cast<int>(bits));
    } else if (letter == 'p') {
      write("s", bits ? ("0x" + llvm::utohexstr(bits, true)).c_str() : "(nil)");
    } else if (letter == 'd' || letter == 'i') {
      write("jd", intmax_t{llvm::SignExtend64(bits, used)});
    } else if (llvm::StringRef("ouxX").contains(letter)) {
      write({'j', letter}, uintmax_t{bits & llvm::maskTrailingOnes<uint64_t>(used)});
    } else {
      write({letter},
            kind == Kind::Float ? runtime::readFloat({Field::Kind::Float, size}, bytes) : std::bit_cast<double>(bits));
    }
  }

  template <class Argument> void write(const std::string &ending, Argument argument) {
    out << llvm::format(concat('%', flags, "*.*", ending).c_str(), width, precision, argument);
  }

  std::span<const Value> values; ///< those that are left
  llvm::raw_ostream &out;
  std::string flags;
  int width = 0;
  int precision = -1;
};

} // namespace

Printout decodePrints(const EntryPoint &entry, std::span<const uint8_t> buffer) {
  PrintHeader header{};
  std::memcpy(&header, take(buffer, sizeof header).data(), sizeof header);
  buffer = buffer.first(std::min<uint64_t>(buffer.size(), uint64_t{header.words} * 4));

  Printout printout{.lostCalls = header.lost};
  llvm::raw_string_ostream out(printout.text);
  while (!buffer.empty()) {
    const uint32_t number = takeWord(buffer);
    if (number == 0) break; // the first record that did not fit
    if (number > entry.prints.size()) damaged();
    const PrintSite &site = entry.prints[number - 1];
    std::vector<Value> values;
    values.reserve(site.values.size());
    for (const PrintedValue &type : site.values) values.push_back(takeValue(buffer, type));
    Call(std::span(values).subspan(site.format ? 0 : 1), out).print(site.format ? *site.format : values[0].text());
  }
  return printout;
}

} // namespace unpoint
