#include "core/textures.h"

#include "core/text.h"

#include <algorithm>
#include <bit>
#include <span>

namespace unpoint {
namespace {

using Number = TexelFormat::Number;

constexpr std::array<std::string_view, 8> dimensionNames = {"1d", "1d-array", "2d",         "2d-array",
                                                            "3d", "cube",     "cube-array", "buffer"};
constexpr std::array<std::string_view, 4> kindNames = {"float", "sint", "uint", "depth"};
constexpr std::array<std::string_view, 4> useNames = {"sampled", "read", "write", "read_write"};
constexpr std::array<std::string_view, 7> numberNames = {"unorm", "snorm",      "uint", "sint",
                                                         "float", "unorm-srgb", "float"};

template <class Enum> std::optional<Enum> named(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

bool exists(TexelFormat format) {
  switch (format.number) {
  case Number::Unorm:
  case Number::Snorm: return format.bits < 32;
  case Number::Float: return format.bits > 8;
  case Number::Srgb: return format.channels == 4 && format.bits == 8;
  case Number::Depth: return format.channels == 1 && format.bits == 32;
  default: return true;
  }
}

} // namespace

std::string_view nameOf(Dimension dimension) { return dimensionNames.at(static_cast<size_t>(dimension)); }
std::optional<Dimension> dimensionNamed(std::string_view name) { return named<Dimension>(dimensionNames, name); }
std::string_view nameOf(TexelKind kind) { return kindNames.at(static_cast<size_t>(kind)); }
std::optional<TexelKind> texelKindNamed(std::string_view name) { return named<TexelKind>(kindNames, name); }
std::string_view nameOf(TextureType::Use use) { return useNames.at(static_cast<size_t>(use)); }
std::optional<TextureType::Use> textureUseNamed(std::string_view name) {
  return named<TextureType::Use>(useNames, name);
}

std::string nameOf(TexelFormat format) {
  return concat(format.number == Number::Depth ? "depth" : std::string_view("rgba", format.channels), +format.bits,
                numberNames.at(static_cast<size_t>(format.number)));
}

std::optional<TexelFormat> formatNamed(std::string_view name) {
  for (const uint8_t channels : {1, 2, 4}) {
    for (const uint8_t bits : {8, 16, 32}) {
      for (size_t number = 0; number < numberNames.size(); ++number) {
        const TexelFormat format{channels, bits, static_cast<Number>(number)};
        if (exists(format) && nameOf(format) == name) return format;
      }
    }
  }
  return std::nullopt;
}

TexelKind texelKindOf(TexelFormat format) {
  switch (format.number) {
  case Number::Unsigned: return TexelKind::Unsigned;
  case Number::Signed: return TexelKind::Signed;
  case Number::Depth: return TexelKind::Depth;
  default: return TexelKind::Float;
  }
}

uint32_t axesOf(Dimension dimension) {
  if (dimension == Dimension::D3) return 3;
  return dimension == Dimension::D1 || dimension == Dimension::D1Array || dimension == Dimension::Buffer ? 1 : 2;
}

std::string_view obstacleTo(Op op, const TextureType &type) {
  if (op == Op::TextureWrite && !isWritable(type)) return "is read-only cannot be written";
  if (op == Op::TextureRead && type.use == TextureType::Use::Write) return "is write-only cannot be read";
  if (type.attachment && op != Op::TextureRead) return "is an input attachment can only be read";
  if (!takesSampler(op)) return {};
  if (type.isMultisampled) return "is multisampled cannot be sampled";
  if (isStorage(type)) return "is declared for storage cannot be sampled";
  if (type.dimension == Dimension::Buffer) return "is a buffer cannot be sampled";
  // One that has neither a kind nor a format may yet turn out to hold them.
  if (comparesDepth(op) &&
      type.kind.value_or(type.format ? texelKindOf(*type.format) : TexelKind::Depth) != TexelKind::Depth)
    return "holds no depths cannot be compared with";
  if (gathers(op) && axesOf(type.dimension) != 2) return "is neither 2D nor a cube cannot be gathered from";
  return {};
}

uint32_t channelOrderOf(TexelFormat format) {
  constexpr uint32_t r = 0x10B0, rg = 0x10B2, rgba = 0x10B5, depth = 0x10BD, srgba = 0x10C1;
  if (format.number == Number::Depth) return depth;
  if (format.number == Number::Srgb) return srgba;
  return format.channels == 1 ? r : format.channels == 2 ? rg : rgba;
}

uint32_t channelTypeOf(TexelFormat format) {
  // The code that each kind of number has, or would have, at 8 bits. Those of 16 and 32 bits follow it.
  constexpr std::array<uint32_t, 7> codes = {0x10D2, 0x10D0, 0x10DA, 0x10D7, 0x10DC, 0x10D2, 0x10DC};
  return codes.at(static_cast<size_t>(format.number)) + std::countr_zero(format.bits / 8U);
}

} // namespace unpoint
