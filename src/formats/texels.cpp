#include "formats/texels.h"

#include "abi/error.h"
#include "abi/textures.h"
#include "core/textures.h"
#include "formats/numbers.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/STLExtras.h>

#include <cmath>
#include <cstring>

namespace unpoint::formats {
namespace {

using Number = TexelFormat::Number;
using Kind = Field::Kind;

constexpr uint32_t alpha = 3;

bool hasLayers(Dimension dimension) { return isArray(dimension) || isCube(dimension); }
size_t rankOf(Dimension dimension) { return axesOf(dimension) + (hasLayers(dimension) ? 1 : 0); }

Field channelOf(TexelFormat format) {
  constexpr std::array kinds = {Kind::Unsigned, Kind::Signed,   Kind::Unsigned, Kind::Signed,
                                Kind::Float,    Kind::Unsigned, Kind::Float};
  return {kinds.at(static_cast<size_t>(format.number)), format.bits / 8U};
}

double largest(const Field &integer) {
  if (integer.kind == Kind::Bool) return 1;
  return std::ldexp(1, static_cast<int>(integer.size * 8) - (integer.kind == Kind::Signed ? 1 : 0)) - 1;
}

TexelFormat narrowestFormat(const Field &number, uint64_t channels, TexelKind kind) {
  TexelFormat format{static_cast<uint8_t>(std::bit_ceil(channels)),
                     static_cast<uint8_t>(8 * std::min(number.size, 4U))};
  if (kind == TexelKind::Depth) return {1, 32, Number::Depth};
  if (kind != TexelKind::Float)
    format.number = kind == TexelKind::Signed ? Number::Signed : Number::Unsigned;
  else if (number.size == 1)
    format.number = number.kind == Kind::Signed ? Number::Snorm : Number::Unorm;
  else if (number.kind != Kind::Float)
    format.bits = 32; // not every device has fractions of 16 bits
  return format;
}

double readChannel(const Field &number, std::span<const uint8_t> bytes, bool asFraction) {
  if (number.kind == Kind::Float) return readFloat(number, bytes);
  uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), number.size);
  const double value = number.kind == Kind::Signed ? static_cast<double>(llvm::SignExtend64(bits, number.size * 8))
                                                   : static_cast<double>(bits);
  return asFraction ? std::max(value / largest(number), -1.0) : value;
}

uint64_t channelBits(double value, TexelFormat format) {
  const Field channel = channelOf(format);
  if (channel.kind == Kind::Float) {
    llvm::APFloat real(value);
    bool isInexact = false;
    real.convert(format.bits == 16 ? llvm::APFloat::IEEEhalf() : llvm::APFloat::IEEEsingle(),
                 llvm::RoundingMode::NearestTiesToEven, &isInexact);
    return real.bitcastToAPInt().getZExtValue();
  }
  const double high = largest(channel);
  const bool isSigned = channel.kind == Kind::Signed;
  if (texelKindOf(format) == TexelKind::Float)
    return std::llrint(std::fmin(std::fmax(value, isSigned ? -1 : 0), 1) * high);
  if (value > high || value < (isSigned ? -high - 1 : 0)) fail("it holds a number that ", nameOf(format), " cannot");
  return std::llrint(value);
}

Bytes convert(const Array &array, uint64_t channels, TexelFormat format) {
  const Field &from = array.type.number;
  const Field to = channelOf(format);
  if (from.kind == to.kind && from.size == to.size && channels == format.channels) return array.bytes;
  const size_t count = array.bytes.size() / from.size / channels;
  const bool asFraction = texelKindOf(format) == TexelKind::Float || texelKindOf(format) == TexelKind::Depth;
  Bytes bytes(count * texelBytes(format));
  for (size_t texel = 0; texel < count; ++texel) {
    for (uint32_t channel = 0; channel < format.channels; ++channel) {
      double value = channel == alpha ? 1 : 0;
      if (channel < channels)
        value = readChannel(from, std::span(array.bytes).subspan((texel * channels + channel) * from.size), asFraction);
      const uint64_t bits = channelBits(value, format);
      std::memcpy(&bytes[(texel * format.channels + channel) * to.size], &bits, to.size);
    }
  }
  return bytes;
}

using Color = std::array<double, 4>;

double fromSrgb(double value) { return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4); }
double toSrgb(double light) { return light <= 0.0031308 ? light * 12.92 : 1.055 * std::pow(light, 1 / 2.4) - 0.055; }
bool hasGamma(TexelFormat format, uint32_t channel) { return format.number == Number::Srgb && channel != alpha; }

/// Appends the texel that a shader reads as `color`.
void appendTexel(Bytes &bytes, std::span<const double, 4> color, TexelFormat format) {
  for (uint32_t channel = 0; channel < format.channels; ++channel) {
    const uint64_t bits = channelBits(hasGamma(format, channel) ? toSrgb(color[channel]) : color[channel], format);
    for (uint32_t bit = 0; bit < format.bits; bit += 8) bytes.push_back(bits >> bit);
  }
}

/// Of the texels from `first` up to `end`, in one layer of this size.
Color meanOf(std::span<const uint8_t> layer, const Size3 &size, TexelFormat format, Size3 first, Size3 end) {
  const Field number = channelOf(format);
  const double count = (end[0] - first[0]) * (end[1] - first[1]) * (end[2] - first[2]);
  Color mean{};
  for (size_t z = first[2]; z < end[2]; ++z)
    for (size_t y = first[1]; y < end[1]; ++y)
      for (size_t x = first[0]; x < end[0]; ++x)
        for (uint32_t channel = 0; channel < format.channels; ++channel) {
          const size_t at = ((z * size[1] + y) * size[0] + x) * format.channels + channel;
          const double value = readChannel(number, layer.subspan(at * number.size), /*asFraction=*/true);
          mean[channel] += (hasGamma(format, channel) ? fromSrgb(value) : value) / count;
        }
  return mean;
}

/// Appends one layer, shrunk from the size `from` to `to`.
void appendShrunk(Bytes &bytes, std::span<const uint8_t> layer, TexelFormat format, Size3 from, Size3 to) {
  const auto corner = [&](Size3 at) {
    for (size_t axis = 0; axis < 3; ++axis) at[axis] = uint64_t{at[axis]} * from[axis] / to[axis];
    return at;
  };
  for (uint32_t z = 0; z < to[2]; ++z)
    for (uint32_t y = 0; y < to[1]; ++y)
      for (uint32_t x = 0; x < to[0]; ++x)
        appendTexel(bytes, meanOf(layer, from, format, corner({x, y, z}), corner({x + 1, y + 1, z + 1})), format);
}

TextureLayout layoutOf(std::span<const uint32_t> extents, Dimension dimension, TexelFormat format) {
  TextureLayout layout{.format = format, .layers = hasLayers(dimension) ? extents.back() : 1};
  llvm::copy(extents.first(axesOf(dimension)), layout.size.begin());
  if (llvm::is_contained(extents, 0U)) fail("a texture cannot be empty");
  if (bytesInLevels(layout, 1) > maxBufferBytes) fail("a texture must be below 2 GiB");
  return layout;
}

std::string describeShape(Dimension dimension) {
  constexpr std::array<std::string_view, 3> extents = {"width", "height, width", "depth, height, width"};
  return concat('(', hasLayers(dimension) ? "layers, " : "", extents.at(axesOf(dimension) - 1), ')');
}

} // namespace

Texture toTexture(const Array &array, const TextureType &type) {
  const std::vector<uint64_t> &shape = array.type.shape;
  const size_t rank = rankOf(type.dimension);
  const uint64_t channels = shape.size() == rank + 1 ? shape.back() : shape.size() == rank ? 1 : 0;
  if (channels < 1 || channels > 4 || !array.type.record.empty())
    fail("a ", nameOf(type.dimension), " texture takes numbers in the shape ", describeShape(type.dimension),
         ", perhaps with up to 4 channels last");
  const TexelKind kind = type.format ? texelKindOf(*type.format) : type.kind.value_or(TexelKind::Float);
  if ((kind == TexelKind::Signed || kind == TexelKind::Unsigned) && array.type.number.kind == Kind::Float)
    fail("it holds ", typeName(array.type.number), ", but the texture holds integers");

  std::vector<uint32_t> extents;
  for (const uint64_t extent : llvm::reverse(llvm::ArrayRef(shape).take_front(rank)))
    extents.push_back(std::min<uint64_t>(extent, UINT32_MAX));
  const TexelFormat format = type.format.value_or(narrowestFormat(array.type.number, channels, kind));
  return {layoutOf(extents, type.dimension, format), convert(array, channels, format)};
}

Texture blankTexture(std::span<const uint32_t> extents, const TextureType &type) {
  if (extents.size() != rankOf(type.dimension))
    fail("a ", nameOf(type.dimension), " texture takes ", rankOf(type.dimension), " extents, the width first");
  const TexelFormat widest = narrowestFormat({Kind::Float, 4}, 4, type.kind.value_or(TexelKind::Float));
  const TextureLayout layout = layoutOf(extents, type.dimension, type.format.value_or(widest));
  return {layout, Bytes(bytesInLevels(layout, 1))};
}

void addLevels(Texture &texture) {
  TextureLayout &layout = texture.layout;
  layout.levels = std::bit_width(std::ranges::max(layout.size));
  for (uint32_t level = 1; level < layout.levels; ++level) {
    const auto before = std::span(texture.bytes).subspan(bytesInLevels(layout, level - 1));
    Bytes shrunk;
    for (size_t layer = 0; layer < layout.layers; ++layer)
      appendShrunk(shrunk, before.subspan(before.size() / layout.layers * layer), layout.format,
                   sizeOfLevel(layout, level - 1), sizeOfLevel(layout, level));
    llvm::append_range(texture.bytes, shrunk);
  }
}

Bytes filledWith(std::span<const double, 4> color, TexelFormat format, size_t texels) {
  if (texels > maxBufferBytes / texelBytes(format)) fail("it must be below 2 GiB");
  Bytes texel;
  appendTexel(texel, color, format);
  Bytes bytes;
  bytes.reserve(texels * texel.size());
  while (texels--) llvm::append_range(bytes, texel);
  return bytes;
}

ArrayType arrayTypeOf(const TextureLayout &layout, Dimension dimension) {
  ArrayType type{.number = channelOf(layout.format)};
  if (hasLayers(dimension)) type.shape.push_back(layout.layers);
  for (uint32_t axis = axesOf(dimension); axis--;) type.shape.push_back(layout.size[axis]);
  if (layout.format.channels > 1) type.shape.push_back(layout.format.channels);
  return type;
}

} // namespace unpoint::formats
