#include "front/air/types.h"

#include "front/unit.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace unpoint::front::air {
namespace {

using enum Field::Kind;

/// A `bfloat` is given by its bits.
constexpr std::pair<StringLiteral, Field> scalars[] = {
    {"bool", {Bool, 1}},       {"char", {Signed, 1}}, {"uchar", {Unsigned, 1}}, {"short", {Signed, 2}},
    {"ushort", {Unsigned, 2}}, {"int", {Signed, 4}},  {"uint", {Unsigned, 4}},  {"long", {Signed, 8}},
    {"ulong", {Unsigned, 8}},  {"half", {Float, 2}},  {"float", {Float, 4}},    {"bfloat", {Unsigned, 2}}};

/// By what follows `texture` or `depth`, less any `_ms`.
constexpr std::pair<StringLiteral, Dimension> dimensions[] = {{"1d", Dimension::D1},
                                                              {"1d_array", Dimension::D1Array},
                                                              {"2d", Dimension::D2},
                                                              {"2d_array", Dimension::D2Array},
                                                              {"3d", Dimension::D3},
                                                              {"cube", Dimension::Cube},
                                                              {"cube_array", Dimension::CubeArray},
                                                              {"_buffer", Dimension::Buffer}};

constexpr unsigned deepestStruct = 32;

class FieldCollector {
public:
  explicit FieldCollector(uint32_t wholeSize) : wholeSize(wholeSize) {}

  /// Returns false if the description is too large, or does not fit in the whole.
  bool add(const Member &member, uint64_t base, unsigned depth) {
    if (depth > deepestStruct) return false;
    for (uint64_t index = 0; index < std::max(member.count, 1U); ++index) {
      const uint64_t offset = base + member.offset + index * member.size;
      if (++visited > 2 * maxElementFields || !addElement(member, offset, depth)) return false;
    }
    return true;
  }

  std::vector<Field> fields;

private:
  bool addElement(const Member &member, uint64_t offset, unsigned depth) {
    if (member.members)
      return all_of(membersOf(member.members), [&](const Member &inner) { return add(inner, offset, depth + 1); });
    std::vector<Field> own = fieldsOf(member.type);
    // An enumeration, a pointer or a handle.
    if (own.empty() && is_contained({1U, 2U, 4U, 8U}, member.size)) own = {{Unsigned, member.size}};
    if (member.resource && Parameter(member.resource).isBuffer()) own = {{Unsigned, sizeof(uint64_t)}};
    for (Field field : own) {
      if (offset + field.offset + field.size > wholeSize) return false;
      field.offset += offset;
      fields.push_back(field);
    }
    return !own.empty();
  }

  uint32_t wholeSize;
  size_t visited = 0;
};

} // namespace

std::vector<Field> fieldsOf(StringRef type) {
  const bool isPacked = type.consume_front("packed_");
  const StringRef name = type.take_until(isDigit);
  const auto *scalar = std::ranges::find(scalars, name, [](const auto &row) { return StringRef(row.first); });
  if (scalar == std::end(scalars)) return {};

  auto [columnText, rowText] = type.drop_front(name.size()).split('x');
  if (rowText.empty()) std::swap(columnText, rowText);
  const auto extent = [](StringRef text) {
    return text.empty() ? 1U : is_contained({"2", "3", "4"}, text) ? text.front() - '0' : 0U;
  };
  const unsigned rows = extent(rowText);
  const unsigned stride = rows == 3 && !isPacked ? 4 : rows;
  std::vector<Field> fields;
  for (unsigned column = 0; column < extent(columnText); ++column)
    for (unsigned row = 0; row < rows; ++row)
      fields.push_back({scalar->second.kind, scalar->second.size, (column * stride + row) * scalar->second.size});
  return fields;
}

std::vector<Field> fieldsOf(const Parameter &buffer) {
  const Member element{.size = buffer.node.after("arg_type_size").number().value_or(0),
                       .type = buffer.type,
                       .members = buffer.node.after("struct_type_info").child()};
  // A reference to an array has the type of one element, and the size of them all.
  const uint32_t size = std::max(element.size, buffer.node.after("buffer_size").number().value_or(0));
  Member whole = element;
  whole.count = element.size ? size / element.size : 0;
  FieldCollector collector(size);
  return collector.add(whole, 0, 0) ? std::move(collector.fields) : std::vector<Field>();
}

TextureType textureTypeOf(StringRef type) {
  type.consume_front("array<");
  auto [name, parameters] = type.split('<');
  const auto [texel, access] = parameters.split('>').first.split(", ");
  const bool isDepth = name.consume_front("depth");
  name.consume_front("texture");
  const auto [before, after] = name.split("_ms");

  TextureType texture;
  for (const auto &[spelling, dimension] : dimensions)
    if (spelling == concat(before, after)) texture.dimension = dimension;
  if (access == "write") texture.use = TextureType::Use::Write;
  if (access == "read_write") texture.use = TextureType::Use::ReadWrite;
  if (const std::vector<Field> fields = fieldsOf(texel); !fields.empty()) {
    const Field::Kind kind = fields.front().kind;
    texture.kind = isDepth          ? TexelKind::Depth
                   : kind == Float  ? TexelKind::Float
                   : kind == Signed ? TexelKind::Signed
                                    : TexelKind::Unsigned;
  }
  return texture;
}

} // namespace unpoint::front::air
