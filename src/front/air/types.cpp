#include "front/air/types.h"

#include "core/text.h"
#include "front/data_types.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace unpoint::front::air {
namespace {

using enum Field::Kind;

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

/// Opaque unless it is a scalar, a vector or a matrix.
DataType typeNamed(StringRef type) {
  const bool isPacked = type.consume_front("packed_");
  const StringRef name = type.take_until(isDigit);
  const auto *scalar = std::ranges::find(scalars, name, [](const auto &row) { return StringRef(row.first); });
  if (scalar == std::end(scalars)) return {};

  auto [columnText, rowText] = type.drop_front(name.size()).split('x');
  if (rowText.empty()) std::swap(columnText, rowText);
  DataType whole = name == "bfloat" ? bfloatType() : numberType(scalar->second.kind, scalar->second.size);
  for (const StringRef extent : {rowText, columnText}) {
    if (extent.empty()) break;
    if (!is_contained({"2", "3", "4"}, extent)) return {};
    const uint32_t stride = whole.size;
    const bool isPadded = extent == "3" && !isPacked && whole.kind != DataType::Kind::Array;
    whole = arrayType(std::move(whole), extent.front() - '0', stride);
    if (isPadded) whole.size += stride;
  }
  return whole;
}

DataType typeOf(const Member &member, TypeBudget &budget) {
  DataType element = budget.spend(member.size, [&]() -> DataType {
    if (member.members) {
      DataType whole{DataType::Kind::Struct};
      for (const Member &inner : membersOf(member.members))
        addMember(whole, typeOf(inner, budget), inner.name.str(), inner.offset);
      return whole;
    }
    const bool isWord = is_contained({1U, 2U, 4U, 8U}, member.size);
    if (isWord && member.resource && Parameter(member.resource).isBuffer()) return {DataType::Kind::Pointer};
    DataType named = typeNamed(member.type);
    if (named.kind == DataType::Kind::Array || (named.size && named.size == member.size)) return named;
    // An enumeration, a pointer or a handle.
    return isWord ? numberType(Unsigned, member.size) : DataType();
  });
  return member.count ? arrayType(std::move(element), member.count, member.size) : element;
}

} // namespace

std::vector<Field> fieldsOf(StringRef type) { return front::fieldsOf(typeNamed(type), maxElementFields); }

DataType elementOf(const Parameter &buffer) {
  Member element{.size = buffer.node.after("arg_type_size").number().value_or(0),
                 .type = buffer.type,
                 .members = buffer.node.after("struct_type_info").child()};
  // A reference to an array has the type of one element, and the size of them all.
  const uint32_t size = buffer.node.after("buffer_size").number().value_or(element.size);
  if (!element.size) element.size = size;
  if (element.size && size / element.size > 1) element.count = size / element.size;
  TypeBudget budget;
  DataType whole = typeOf(element, budget);
  if (size < whole.size) whole = {};
  whole.size = size;
  return whole;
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
