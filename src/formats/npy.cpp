// NumPy's format, as numpy.lib.format specifies it: magic, version, header length, a Python dictionary, the data.
#include "abi/error.h"
#include "formats/array.h"
#include "formats/npy_record.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include <set>

namespace unpoint::formats {
namespace {

using llvm::StringRef;

constexpr StringRef magic = "\x93NUMPY";
constexpr StringRef kindLetters = "biuf"; // in the order of `Field::Kind`

[[noreturn]] void damagedHeader() { fail("its .npy header is damaged"); }

uint64_t product(const std::vector<uint64_t> &shape, uint64_t itemSize) {
  for (const uint64_t extent : shape) itemSize = llvm::SaturatingMultiply(itemSize, extent);
  return itemSize;
}

struct Header {
  ArrayType type;
  uint64_t itemSize = 0;
  bool bigEndian = false;
  bool fortranOrder = false;
};

class HeaderParser {
public:
  explicit HeaderParser(StringRef text) : text(text) {}

  Header parse() {
    std::set<StringRef> keys;
    sequence("{", "}", [&] {
      const StringRef key = string();
      expect(":");
      keys.insert(key);
      if (key == "descr")
        description();
      else if (key == "shape")
        header.type.shape = shape();
      else if (key == "fortran_order")
        header.fortranOrder = boolean();
      else
        damagedHeader();
    });
    if (keys.size() != 3 || !text.trim().empty()) damagedHeader();
    return header;
  }

  std::vector<RecordLane> parseRecord(size_t limit) {
    laneLimit = limit;
    item(0);
    return std::move(lanes);
  }

private:
  bool startsWith(StringRef token) { return (text = text.ltrim()).starts_with(token); }
  bool accept(StringRef token) { return startsWith(token) && text.consume_front(token); }

  void expect(StringRef token) {
    if (!accept(token)) damagedHeader();
  }

  void sequence(StringRef open, StringRef close, llvm::function_ref<void()> item) {
    expect(open);
    while (!accept(close)) {
      item();
      if (!accept(",") && !startsWith(close)) damagedHeader();
    }
  }

  StringRef string() {
    const char quote = startsWith("\"") ? '"' : '\'';
    expect(StringRef(&quote, 1));
    size_t length = 0;
    while (length < text.size() && text[length] != quote) length += text[length] == '\\' ? 2 : 1;
    if (length >= text.size()) damagedHeader();
    const StringRef content = text.take_front(length);
    text = text.drop_front(length + 1);
    return content;
  }

  bool boolean() {
    if (accept("True")) return true;
    expect("False");
    return false;
  }

  std::vector<uint64_t> shape() {
    constexpr size_t mostAxes = 64; // as in NumPy
    std::vector<uint64_t> extents;
    sequence("(", ")", [&] {
      if (extents.size() == mostAxes || text.consumeInteger(10, extents.emplace_back())) damagedHeader();
      accept("L"); // Python 2 wrote this
    });
    return extents;
  }

  void description() {
    const bool plain = !startsWith("[");
    const StringRef start = text;
    header.itemSize = item(0);
    if (plain && number) {
      header.type.number = *number;
      return;
    }
    if (header.bigEndian) fail("big-endian records and complex numbers are not supported");
    header.type.record = start.drop_back(text.size());
  }

  /// Reads a type, or a list of `(name, type[, shape])`. Returns its size.
  uint64_t item(unsigned depth) {
    constexpr unsigned deepestRecord = 32;
    if (!startsWith("[")) return scalar(string());
    if (depth == deepestRecord) damagedHeader();
    uint64_t size = 0;
    sequence("[", "]", [&] {
      expect("(");
      if (const StringRef name = string(); depth == 0) memberName = name;
      expect(",");
      const size_t firstLane = lanes.size();
      uint64_t member = item(depth + 1);
      if (accept(",") && startsWith("(")) {
        const uint64_t count = product(shape(), 1);
        member = llvm::SaturatingMultiply(member, count);
        repeatLanes(firstLane, count);
      }
      expect(")");
      size = llvm::SaturatingAdd(size, member);
    });
    return size;
  }

  void repeatLanes(size_t first, uint64_t count) {
    const size_t period = lanes.size() - first;
    lanes.resize(first + std::min<uint64_t>(llvm::SaturatingMultiply<uint64_t>(period, count), laneLimit - first));
    for (size_t lane = first + period; lane < lanes.size(); ++lane) lanes[lane] = lanes[lane - period];
  }

  uint32_t scalar(StringRef name) {
    StringRef rest = name.ltrim("<>|=");
    const char letter = rest.empty() ? '?' : rest.front();
    const size_t kind = kindLetters.find(letter);
    uint32_t size = 0;
    const bool sized = !rest.substr(1).getAsInteger(10, size);
    const bool isNumber =
        kind != StringRef::npos && llvm::isPowerOf2_32(size) && size <= 8 && (letter != 'f' || size > 1);
    if (!sized || !(isNumber || StringRef("cSV").contains(letter)))
      fail("its type '", name, "' is not made of numbers that a kernel can read");
    header.bigEndian |= name.starts_with(">") && size > 1;
    if (isNumber) number = Field{static_cast<Field::Kind>(kind), size};
    if (lanes.size() < laneLimit) lanes.push_back({memberName.str(), isNumber ? number : std::nullopt});
    return size;
  }

  StringRef text;
  Header header;
  std::optional<Field> number;
  StringRef memberName;
  std::vector<RecordLane> lanes;
  size_t laneLimit = 0;
};

Bytes toCOrder(const Bytes &data, const std::vector<uint64_t> &shape, uint64_t itemSize) {
  Bytes result(data.size());
  for (size_t from = 0; from < data.size(); from += itemSize) {
    uint64_t rest = from / itemSize;
    uint64_t to = 0;
    for (const uint64_t extent : shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    std::copy_n(&data[from], itemSize, &result[to * itemSize]);
  }
  return result;
}

/// Takes the header off the front of the file.
StringRef consumeHeader(StringRef &file) {
  if (!file.consume_front(magic)) fail("it is not a .npy file");
  if (file.size() < 6) damagedHeader();
  const unsigned version = file.bytes_begin()[0];
  if (version < 1 || version > 3) fail("version ", version, " of the .npy format is not supported");
  const char *lengthField = file.data() + 2;
  const size_t length =
      version == 1 ? llvm::support::endian::read16le(lengthField) : llvm::support::endian::read32le(lengthField);
  file = file.drop_front(version == 1 ? 4 : 6);
  if (length > file.size()) damagedHeader();
  const StringRef header = file.take_front(length);
  file = file.drop_front(length);
  return header;
}

} // namespace

Array decodeNpy(std::string_view file) {
  StringRef data = file;
  const Header header = HeaderParser(consumeHeader(data)).parse();
  if (const uint64_t expected = product(header.type.shape, header.itemSize); expected != data.size())
    fail("its header promises ", expected, " bytes of data, but it holds ", data.size());
  Bytes bytes(data.bytes_begin(), data.bytes_end());
  if (header.bigEndian)
    for (auto item = bytes.begin(); item != bytes.end(); item += header.itemSize)
      std::reverse(item, item + header.itemSize);
  if (header.fortranOrder) bytes = toCOrder(bytes, header.type.shape, header.itemSize);
  return {header.type, std::move(bytes)};
}

std::vector<RecordLane> lanesOfRecord(std::string_view record, size_t limit) {
  return HeaderParser(record).parseRecord(limit);
}

std::string encodeNpy(const ArrayType &type, std::span<const uint8_t> bytes) {
  const Field &number = type.number;
  const std::string scalar =
      concat(number.size == 1 ? "'|" : "'<", kindLetters[static_cast<size_t>(number.kind)], number.size, "'");
  std::string header =
      concat("{'descr': ", type.record.empty() ? scalar : type.record, ", 'fortran_order': False, 'shape': (");
  for (const uint64_t extent : type.shape) header += concat(extent, ", ");
  header += "), }";

  // Version 1 is the one that every reader knows. Version 3 has room for long headers and names in UTF-8.
  constexpr size_t dataAlignment = 64;
  const bool plain = llvm::isASCII(header) && header.size() + dataAlignment <= UINT16_MAX;
  const size_t lengthBytes = plain ? 2 : 4;
  const size_t prefix = magic.size() + 2 + lengthBytes;
  header.resize(llvm::alignTo(prefix + header.size() + 1, dataAlignment) - prefix, ' ');
  header.back() = '\n';
  std::array<char, 4> length;
  llvm::support::endian::write32le(length.data(), header.size());
  return concat(magic, plain ? '\1' : '\3', '\0', StringRef(length.data(), lengthBytes), header,
                llvm::toStringRef(llvm::ArrayRef(bytes.data(), bytes.size())));
}

} // namespace unpoint::formats
