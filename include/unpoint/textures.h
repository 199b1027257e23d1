// What a host must know of a kernel's textures and samplers.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace unpoint {

/// `Buffer` is OpenCL's `image1d_buffer_t`: a line of texels that may be longer than a device's textures are wide.
enum class Dimension : uint8_t { D1, D1Array, D2, D2Array, D3, Cube, CubeArray, Buffer };

/// As in WebGPU: `2d`, `2d-array`, `cube` and so on.
std::string_view nameOf(Dimension dimension);
std::optional<Dimension> dimensionNamed(std::string_view name);

/// What a shader gets from a texel.
enum class TexelKind : uint8_t { Float, Signed, Unsigned, Depth };

/// As in WebGPU: `float`, `sint`, `uint`, `depth`.
std::string_view nameOf(TexelKind kind);
std::optional<TexelKind> texelKindNamed(std::string_view name);

/// How a texel is stored: its channels lie back to back, in the order red, green, blue, alpha.
struct TexelFormat {
  enum class Number : uint8_t { Unorm, Snorm, Unsigned, Signed, Float, Srgb, Depth };
  uint8_t channels = 4; ///< 1, 2 or 4
  uint8_t bits = 32;    ///< of a channel
  Number number = Number::Float;

  auto operator<=>(const TexelFormat &) const = default;
};

/// As in WebGPU: `rgba8unorm`, `r32float` and so on.
std::string nameOf(TexelFormat format);
std::optional<TexelFormat> formatNamed(std::string_view name);
TexelKind texelKindOf(TexelFormat format);
inline uint32_t texelBytes(TexelFormat format) { return format.channels * format.bits / 8U; }

struct TextureType {
  /// All but the first are storage textures, which have one level and a format, and cannot be sampled.
  enum class Use : uint8_t { Sampled, Read, Write, ReadWrite };

  Dimension dimension = Dimension::D2;
  Use use = Use::Sampled;
  /// An OpenCL image has none until its accesses have been seen.
  std::optional<TexelKind> kind;
  /// Of a sampled texture, only if the source or the options promise one.
  std::optional<TexelFormat> format;
  bool isMultisampled = false; ///< it is 2D and only read; a read names a sample in place of a level
  /// It is this input attachment of a Vulkan subpass: 2D, and only read, at the fragment's own pixel.
  std::optional<uint32_t> attachment;

  auto operator<=>(const TextureType &) const = default;
};

struct SamplerState {
  /// What lies beyond an edge. With `None`, the program promises not to look there.
  enum class Address : uint8_t { Edge, Repeat, Mirror, Border, None };
  enum class Filter : uint8_t { Nearest, Linear };
  enum class Mipmap : uint8_t { None, Nearest, Linear };
  /// A texel counts as 1 if `reference <compare> texel`.
  enum class Compare : uint8_t { None, Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always };
  enum class Border : uint8_t { Transparent, Black, White };

  std::array<Address, 3> address = {};
  Filter magnify = Filter::Nearest;
  Filter minify = Filter::Nearest;
  Mipmap mipmap = Mipmap::None;
  bool inPixels = false; ///< coordinates count texels, rather than running from 0 to 1
  Compare compare = Compare::None;
  Border border = Border::Transparent;
  uint32_t anisotropy = 1; ///< 1 to 16
  float minLevel = 0;
  float maxLevel = 32;

  bool operator==(const SamplerState &) const = default;
};

/// A sampler's state as a kernel holds it: the `unpoint_sampler_state` of <unpoint/texture.h>.
using SamplerWords = std::array<uint32_t, 3>;
SamplerWords packSampler(const SamplerState &state);
/// None if a field is out of range.
std::optional<SamplerState> unpackSampler(const SamplerWords &words);
/// From a list such as `linear,repeat`. Throws `std::invalid_argument`, with a message for the user.
SamplerState parseSampler(std::string_view modes);

/// As in WebGPU's bind group layouts.
enum class SamplerKind : uint8_t { Filtering, NonFiltering, Comparison };

/// The size of a texture that a host binds. Its levels lie back to back, largest first, each with all of its layers.
struct TextureLayout {
  TexelFormat format;
  std::array<uint32_t, 3> size = {1, 1, 1};
  uint32_t layers = 1; ///< each face of a cube counts as one
  uint32_t levels = 1;
};

} // namespace unpoint
