#include "runtime/texels.h"

#include "core/textures.h"
#include "runtime/error.h"
#include "runtime/numbers.h"
#include "runtime/textures.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/STLExtras.h>

#include <cmath>
#include <cstring>

namespace unpoint::runtime {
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

ArrayType arrayTypeOf(const TextureLayout &layout, Dimension dimension) {
  ArrayType type{.number = channelOf(layout.format)};
  if (hasLayers(dimension)) type.shape.push_back(layout.layers);
  for (uint32_t axis = axesOf(dimension); axis--;) type.shape.push_back(layout.size[axis]);
  if (layout.format.channels > 1) type.shape.push_back(layout.format.channels);
  return type;
}

} // namespace unpoint::runtime
