// handles.py says what each result must be.
#include <unpoint/gpu.h>
#include <unpoint/texture.hpp>

using namespace unpoint;
using Picture = texture2d<float>;

struct Query {
  float4 at, step;
  int4 pixel, offset;
  unsigned layer, mip;
  float level, depth;
};

constexpr sampler smooth = UNPOINT_SAMPLER(UNPOINT_LINEAR), tiled = UNPOINT_SAMPLER(UNPOINT_ADDRESS(UNPOINT_REPEAT));

struct Layer {
  const Picture *picture;
  const Layer *below;
};

struct Paint {
  virtual float4 at(point where) const = 0;
};

template <int> struct Decal final : Paint {
  Decal(const Picture &picture, const sampler &how) : picture(picture), how(how) {}
  float4 at(point where) const override { return picture.sample(how, where); }

  const Picture &picture;
  const sampler &how;
};

__attribute__((noinline)) static float4 sum(const Layer *top, point where) {
  return top ? sum(top->below, where) + top->picture->sample(tiled, where) : float4{};
}

UNPOINT_KERNEL void k(float4 *out, const Query *queries, const Picture &a, const Picture &b, const Picture &c,
                      const sampler &given) {
  const Query q = queries[unpoint_global_id(0)];
  const point where(q.at[0], q.at[1]);
  out += 6 * unpoint_global_id(0);

  const Picture *pictures[] = {&a, &b, &c};
  const sampler *samplers[] = {&given, &smooth, &tiled};
  *out++ = pictures[q.mip]->sample(*samplers[(q.offset[0] + 12) % 3], where);

  const Decal<0> first(b, given);
  const Decal<1> second(c, smooth);
  *out++ = (q.offset[1] % 2 ? static_cast<const Paint &>(second) : first).at(where);

  const Layer layers[] = {{&a, nullptr}, {&b, &layers[0]}, {&c, &layers[1]}};
  *out++ = sum(&layers[q.mip], where);

  sampler coarse = given;
  coarse.modes &= ~UNPOINT_LINEAR;
  *out++ = a.sample(coarse, where);

  constexpr sampler local = UNPOINT_SAMPLER(UNPOINT_ADDRESS(UNPOINT_MIRROR));
  *out++ = b.sample(local, where);

  *out++ = float4{float(pictures[q.mip] == &a), float(layers[q.mip].picture == &b)};
}
