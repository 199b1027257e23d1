// Textures and samplers for C++. A kernel takes them by reference, and keeps them as references or pointers:
//
//   UNPOINT_KERNEL void shrink(const unpoint::texture2d<float> &in, unpoint::texture2d<float, unpoint::use::write>
//   &out)
#ifndef UNPOINT_TEXTURE_HPP
#define UNPOINT_TEXTURE_HPP

#include "texture.h"

// So that each access names its own texture even under -O0.
#define UNPOINT_INLINE_ __attribute__((always_inline))

namespace unpoint {

using sampler = unpoint_sampler;
using float4 = unpoint_float4;
using int4 = unpoint_int4;
using uint4 = unpoint_uint4;

// In the order of the library's `Dimension` and `TextureType::Use`, as which the compiler reads them.
enum class shape { d1, d1_array, d2, d2_array, d3, cube, cube_array };
enum class use { sampled, read, write, read_write };
/// The texel type of a texture of depths.
struct depth;

/// Where to sample or read: the coordinates that the texture has, and `.in_layer(n)` for an array.
template <class Lane, class Vector> struct place {
  template <class X, class Y = Lane, class Z = Lane>
  UNPOINT_INLINE_ constexpr place(X x, Y y = 0, Z z = 0) : at{Lane(x), Lane(y), Lane(z)} {}
  UNPOINT_INLINE_ constexpr place in_layer(unsigned number) const {
    place moved = *this;
    moved.layer = number;
    return moved;
  }

  Vector at;
  unsigned layer = 0;
};
using point = place<float, float4>;
using pixel = place<int, int4>;

namespace detail {

template <class Texel> struct accesses;
#define UNPOINT_ACCESSES_(Texel, Vector, suffix)                                                                       \
  template <> struct accesses<Texel> {                                                                                 \
    using vector = Vector;                                                                                             \
    static constexpr auto &read = unpoint_read_##suffix;                                                               \
    static constexpr auto &write = unpoint_write_##suffix;                                                             \
    static constexpr auto &sample = unpoint_sample_##suffix;                                                           \
    static constexpr auto &sample_bias = unpoint_sample_bias_##suffix;                                                 \
    static constexpr auto &sample_gradient = unpoint_sample_gradient_##suffix;                                         \
    static constexpr auto &gather = unpoint_gather_##suffix;                                                           \
  };
UNPOINT_ACCESSES_(float, float4, float)
UNPOINT_ACCESSES_(depth, float4, float)
UNPOINT_ACCESSES_(int, int4, sint)
UNPOINT_ACCESSES_(unsigned, uint4, uint)
#undef UNPOINT_ACCESSES_

} // namespace detail

/// `Texel` is `float`, `int`, `unsigned` or `depth`.
template <shape Shape, class Texel, use Use = use::sampled> class texture {
  using access = detail::accesses<Texel>;

public:
  using texel = typename access::vector;

  texture(const texture &) = delete;
  texture &operator=(const texture &) = delete;

  UNPOINT_INLINE_ unsigned width(unsigned level = 0) const { return unpoint_texture_size(this, 0, level); }
  UNPOINT_INLINE_ unsigned height(unsigned level = 0) const { return unpoint_texture_size(this, 1, level); }
  UNPOINT_INLINE_ unsigned depth(unsigned level = 0) const { return unpoint_texture_size(this, 2, level); }
  UNPOINT_INLINE_ unsigned layers() const { return unpoint_texture_layers(this); }
  UNPOINT_INLINE_ unsigned levels() const { return unpoint_texture_levels(this); }

  UNPOINT_INLINE_ texel read(pixel where, unsigned level = 0) const {
    return access::read(this, where.at, where.layer, level);
  }
  UNPOINT_INLINE_ void write(pixel where, texel value) const { access::write(this, where.at, where.layer, value); }

  /// In a fragment stage, at the level that follows from how `where` changes between pixels. Elsewhere at level 0.
  UNPOINT_INLINE_ texel sample(const sampler &how, point where) const {
#ifdef __UNPOINT__
    return sample_bias(how, where, 0);
#else
    return sample(how, where, 0);
#endif
  }
  UNPOINT_INLINE_ texel sample(const sampler &how, point where, float level, int4 offset = int4{}) const {
    return access::sample(this, &how, where.at, where.layer, offset, level);
  }
  UNPOINT_INLINE_ texel sample_bias(const sampler &how, point where, float bias, int4 offset = int4{}) const {
    return access::sample_bias(this, &how, where.at, where.layer, offset, bias);
  }
  /// Takes the level from how far the coordinates move between neighbouring pixels.
  UNPOINT_INLINE_ texel sample_gradient(const sampler &how, point where, float4 along_x, float4 along_y,
                                        int4 offset = int4{}) const {
    return access::sample_gradient(this, &how, where.at, where.layer, offset, along_x, along_y);
  }
  UNPOINT_INLINE_ texel gather(const sampler &how, point where, unsigned channel = 0, int4 offset = int4{}) const {
    return access::gather(this, &how, where.at, where.layer, offset, channel);
  }
  UNPOINT_INLINE_ float sample_compare(const sampler &how, point where, float reference, int4 offset = int4{}) const {
    return unpoint_sample_compare(this, &how, where.at, where.layer, offset, reference);
  }
  UNPOINT_INLINE_ float sample_compare_implicit(const sampler &how, point where, float reference,
                                                int4 offset = int4{}) const {
    return unpoint_sample_compare_implicit(this, &how, where.at, where.layer, offset, reference);
  }
  UNPOINT_INLINE_ float4 gather_compare(const sampler &how, point where, float reference, int4 offset = int4{}) const {
    return unpoint_gather_compare(this, &how, where.at, where.layer, offset, reference);
  }
};

template <class Texel, use Use = use::sampled> using texture1d = texture<shape::d1, Texel, Use>;
template <class Texel, use Use = use::sampled> using texture1d_array = texture<shape::d1_array, Texel, Use>;
template <class Texel, use Use = use::sampled> using texture2d = texture<shape::d2, Texel, Use>;
template <class Texel, use Use = use::sampled> using texture2d_array = texture<shape::d2_array, Texel, Use>;
template <class Texel, use Use = use::sampled> using texture3d = texture<shape::d3, Texel, Use>;
template <class Texel, use Use = use::sampled> using texture_cube = texture<shape::cube, Texel, Use>;
template <class Texel, use Use = use::sampled> using texture_cube_array = texture<shape::cube_array, Texel, Use>;

} // namespace unpoint

#undef UNPOINT_INLINE_

#endif
