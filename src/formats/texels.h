// Between arrays of numbers and textures.
#pragma once

#include "formats/array.h"

namespace unpoint::formats {

struct Texture {
  TextureLayout layout;
  Bytes bytes;
};

/// The array's shape is the texture's layers if it has any, its extents from the last to the first, and then, unless
/// there is only one, its channels. Integers become fractions of their largest value in a texture of floats.
/// Without a format in `type`, this chooses the narrowest that loses nothing. Throws a `RunError` if they do not suit.
Texture toTexture(const Array &array, const TextureType &type);

/// A texture of zeros. `extents` are the width first, and the layers last.
Texture blankTexture(std::span<const uint32_t> extents, const TextureType &type);

/// Gives a texture of floats that has one level all the others. Each texel is the mean of those that it covers in the
/// level before.
void addLevels(Texture &texture);

/// A surface's texels, all of this colour.
Bytes filledWith(std::span<const double, 4> color, TexelFormat format, size_t texels);

/// How the bytes of a texture's first level read as an array.
ArrayType arrayTypeOf(const TextureLayout &layout, Dimension dimension);

} // namespace unpoint::formats
