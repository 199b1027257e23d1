#include "front/air/container.h"

#include "core/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/SHA256.h>

#include <set>

using namespace llvm;

namespace unpoint::front::air {
namespace {

constexpr StringLiteral libraryMagic = "MTLB";
constexpr StringLiteral wideFatMagic = "\xCA\xFE\xBA\xBF";
constexpr StringLiteral fatMagics[] = {"\xCA\xFE\xBA\xBE", "\xCB\xFE\xBA\xBE", wideFatMagic};
constexpr uint64_t fileSizeAt = 16;

/// By the number in a function's TYPE tag.
constexpr Stage stages[] = {Stage::Vertex,  Stage::Fragment,     Stage::Compute, Stage::Visible, Stage::Visible,
                            Stage::Visible, Stage::Intersection, Stage::Mesh,    Stage::Object};

struct Damage {
  std::string what;
};

/// Reads from the front of some bytes. Throws `Damage` where they end.
class Reader {
public:
  Reader(StringRef bytes, StringRef name, endianness order = endianness::little)
      : rest(bytes), name(name), order(order) {}

  StringRef take(uint64_t size) {
    if (size > rest.size()) throw Damage{concat(name, " is cut short")};
    return std::exchange(rest, rest.drop_front(size)).take_front(size);
  }
  template <class Number> Number number() { return support::endian::read<Number>(take(sizeof(Number)).data(), order); }

private:
  StringRef rest;
  StringRef name;
  endianness order;
};

StringRef partOf(StringRef whole, uint64_t offset, uint64_t size, StringRef name) {
  if (offset > whole.size() || size > whole.size() - offset) throw Damage{concat(name, " lies out of bounds")};
  return whole.substr(offset, size);
}

bool isFat(StringRef file) { return is_contained(fatMagics, file.take_front(4)); }

/// The other slices hold machine code for particular GPUs.
StringRef portableSlice(StringRef file) {
  Reader reader(file, "the table of slices", endianness::big);
  const bool isWide = reader.take(4) == wideFatMagic;
  const auto extent = [&] { return isWide ? reader.number<uint64_t>() : reader.number<uint32_t>(); };
  for (auto count = reader.number<uint32_t>(); count; --count) {
    reader.take(8); // the processor's type and subtype
    const uint64_t offset = extent();
    const StringRef slice = partOf(file, offset, extent(), "a slice");
    if (slice.starts_with(libraryMagic)) return slice;
    extent(); // the alignment
  }
  return {};
}

/// Of a module, within the section of bitcode.
struct Extent {
  uint64_t offset = 0;
  std::optional<uint64_t> size;
};

Extent readRecord(Reader tags, StoredFunction &function) {
  std::optional<uint8_t> type;
  std::optional<uint64_t> offset;
  std::optional<uint64_t> size;
  for (StringRef tag; (tag = tags.take(4)) != "ENDT";) {
    const StringRef payload = tags.take(tags.number<uint16_t>());
    Reader fields(payload, "a function's tag");
    if (tag == "NAME") function.name = payload.split('\0').first;
    if (tag == "TYPE") type = fields.number<uint8_t>();
    if (tag == "HASH") function.hash = payload;
    if (tag == "MDSZ") size = fields.number<uint64_t>();
    if (tag != "OFFT") continue;
    fields.take(16); // offsets of metadata, which only repeats what the module says
    offset = fields.number<uint64_t>();
  }
  if (function.name.empty() || !type || !offset) throw Damage{"a function lacks its name, its type or its place"};
  if (*type >= std::size(stages)) throw Damage{concat('\'', function.name, "' has the unknown type ", *type)};
  function.stage = stages[*type];
  return {*offset, size};
}

/// Old files give no sizes: a module ends where the next begins.
void inferSizes(std::vector<Extent> &extents, uint64_t sectionSize) {
  if (all_of(extents, [](const Extent &extent) { return extent.size.has_value(); })) return;
  std::set<uint64_t> boundaries = {sectionSize};
  for (const Extent &extent : extents) boundaries.insert(extent.offset);
  for (auto &[offset, size] : extents)
    if (!size) size = offset < sectionSize ? *boundaries.upper_bound(offset) - offset : 0;
}

std::vector<StoredFunction> readFunctions(StringRef library) {
  Reader header(library, "the header");
  header.take(fileSizeAt);
  if (const auto size = header.number<uint64_t>(); size > library.size())
    throw Damage{concat("it has ", library.size(), " of its ", size, " bytes")};
  const auto section = [&](StringRef name) {
    const auto offset = header.number<uint64_t>();
    return partOf(library, offset, header.number<uint64_t>(), name);
  };
  // The size given for the list leaves out the count at its start, so only the file bounds it.
  Reader list(library.substr(section("the list of functions").data() - library.data()), "the list of functions");
  section("the public metadata");
  section("the private metadata");
  const StringRef bitcode = section("the bitcode");

  std::vector<StoredFunction> functions;
  std::vector<Extent> extents;
  for (auto count = list.number<uint32_t>(); count; --count) {
    const auto sizeWithItself = list.number<uint32_t>();
    extents.push_back(
        readRecord({list.take(sizeWithItself - uint64_t{4}), "a function's record"}, functions.emplace_back()));
  }
  inferSizes(extents, bitcode.size());
  for (const auto [function, extent] : zip_equal(functions, extents))
    function.module = partOf(bitcode, extent.offset, *extent.size, "a function's bitcode");
  return functions;
}

} // namespace

bool isContainer(StringRef file) { return file.starts_with(libraryMagic) || isFat(file); }

Expected<std::vector<StoredFunction>> listFunctions(StringRef file) {
  if (!isContainer(file)) return createStringError("this is not a Metal library: it does not start with 'MTLB'");
  try {
    const StringRef library = isFat(file) ? portableSlice(file) : file;
    if (library.empty()) return createStringError("this fat file has no slice of AIR, only machine code");
    return readFunctions(library);
  } catch (const Damage &damage) {
    return createStringError("the library is damaged: " + damage.what);
  }
}

bool hasItsHash(const StoredFunction &function) {
  return function.hash.empty() || toStringRef(SHA256::hash(arrayRefFromStringRef(function.module))) == function.hash;
}

} // namespace unpoint::front::air
