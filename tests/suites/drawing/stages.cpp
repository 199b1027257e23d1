// The stages that stages.py draws with.
#include <unpoint/gpu.h>

#include <cstring>
#include <initializer_list>

struct Vec2 {
  float x, y;
};
struct Vec3 {
  float x, y, z;
};
struct Vec4 {
  float x, y, z, w;
};
struct Counts {
  uint32_t x, y, z, w;
};

struct Corner {
  UNPOINT_POSITION Vec4 clip;
  float value;
};

UNPOINT_VERTEX Corner through(UNPOINT_IN Vec4 clip, UNPOINT_IN float value) { return {clip, value}; }

UNPOINT_FRAGMENT Vec4 position(UNPOINT_POSITION Vec4 at) { return at; }
UNPOINT_FRAGMENT float facing(UNPOINT_FRONT_FACING bool front) { return front ? 1 : 2; }
UNPOINT_FRAGMENT float value(Corner in) { return in.value; }

struct Deep {
  float color;
  UNPOINT_DEPTH float depth;
};
UNPOINT_FRAGMENT Deep inverted_depth(Corner in) { return {in.value, 1 - in.clip.z}; }

struct Interpolated {
  UNPOINT_POSITION Vec4 clip;
  float smooth;
  UNPOINT_NO_PERSPECTIVE float linear;
  UNPOINT_FLAT float flat;
  UNPOINT_CENTROID float centroid;
};
UNPOINT_VERTEX Interpolated each_way(UNPOINT_IN Vec4 clip, UNPOINT_IN float value) {
  return {clip, value, value, value, value};
}
UNPOINT_FRAGMENT Vec4 interpolated(Interpolated in) { return {in.smooth, in.linear, in.flat, in.centroid}; }

struct Perspective {
  UNPOINT_POSITION Vec4 clip;
  UNPOINT_FLAT float flat;
  UNPOINT_CENTROID float centroid;
};
UNPOINT_VERTEX Perspective two_ways(UNPOINT_IN Vec4 clip, UNPOINT_IN float value) { return {clip, value, value}; }
UNPOINT_FRAGMENT Vec2 in_perspective(Perspective in) { return {in.flat, in.centroid}; }

struct Integers {
  UNPOINT_POSITION Vec4 clip;
  int32_t negative;
  uint32_t wide[2];
  uint8_t narrow;
};
UNPOINT_VERTEX Integers integers_out(UNPOINT_IN Vec4 clip, UNPOINT_IN int32_t number) {
  return {clip, -number, {0xffffff01u + number, 0x7f800001u}, static_cast<uint8_t>(number + 250)};
}
UNPOINT_FRAGMENT Counts integers_in(Integers in) {
  return {static_cast<uint32_t>(in.negative / 2), in.wide[0], in.wide[1], in.narrow};
}

struct Identified {
  UNPOINT_POSITION Vec4 clip;
  Counts ids;
};
UNPOINT_VERTEX Identified ids_out(UNPOINT_IN Vec4 clip, UNPOINT_IN float shift, UNPOINT_VERTEX_INDEX uint32_t vertex,
                                  UNPOINT_INSTANCE_INDEX int instance) {
  clip.x += shift * clip.w;
  return {clip, {vertex, static_cast<uint32_t>(instance), 0, 1}};
}
UNPOINT_FRAGMENT Counts ids_in(Identified in) { return in.ids; }

struct Targets {
  UNPOINT_LOCATION(3) int32_t row;
  UNPOINT_LOCATION(0) Vec4 bytes;
  Vec2 pair;
};
UNPOINT_FRAGMENT Targets targets(Corner in) {
  return {-static_cast<int>(in.clip.y), {in.clip.z, 0.2f, 2, -1}, {in.value, in.clip.x}};
}
UNPOINT_FRAGMENT Vec3 three_lanes(Corner in) { return {in.value, 2, 3}; }

static bool is_odd(Vec4 at) { return (static_cast<int>(at.x) + static_cast<int>(at.y)) % 2; }

UNPOINT_FRAGMENT Vec2 discarding(Corner in) {
  if (is_odd(in.clip) && in.clip.z < 0.5f) unpoint_discard();
  return {in.value, unpoint_dfdx_fine(in.clip.x * in.clip.x)};
}

[[gnu::noinline]] static float unless_odd(const Corner &in) {
  if (is_odd(in.clip) && in.clip.z < 0.5f) unpoint_terminate();
  return in.value;
}
UNPOINT_FRAGMENT float terminating(Corner in) { return unless_odd(in); }

UNPOINT_FRAGMENT float trapping(Corner in) {
  if (is_odd(in.clip) && in.clip.z < 0.5f) __builtin_trap();
  return in.value;
}

UNPOINT_FRAGMENT float counting(Corner in, uint32_t *counts) {
  __atomic_fetch_add(&counts[0], 1, __ATOMIC_RELAXED);
  if (is_odd(in.clip)) unpoint_discard();
  __atomic_fetch_add(&counts[1], 1, __ATOMIC_RELAXED);
  reinterpret_cast<uint8_t *>(counts + 2)[static_cast<int>(in.clip.y) * 16 + static_cast<int>(in.clip.x)] = 1;
  return 1;
}

/// The invocations that only help with derivatives must not spin in a loop of compare-and-exchange.
UNPOINT_FRAGMENT float summing(Corner in, float *sum, uint8_t *count) {
  __atomic_fetch_add(sum, 0.5f, __ATOMIC_RELAXED);
  __atomic_fetch_add(count + 1, 1, __ATOMIC_RELAXED);
  return unpoint_dfdx(in.clip.x);
}

UNPOINT_FRAGMENT float discarding_in_a_loop(Corner in, uint32_t *turns, int count) {
  float slopes = 0;
  for (int turn = 1; turn <= count; ++turn) {
    slopes += unpoint_dfdy_fine(in.clip.y * turn);
    if (turn == 2 && is_odd(in.clip)) unpoint_discard();
    __atomic_fetch_add(turns, 1, __ATOMIC_RELAXED);
  }
  return slopes;
}

UNPOINT_FRAGMENT UNPOINT_EARLY_DEPTH_TESTS float early(Corner in, uint32_t *passed) {
  __atomic_fetch_add(passed, 1, __ATOMIC_RELAXED);
  return in.value;
}

struct Masked {
  float color;
  UNPOINT_SAMPLE_MASK uint32_t mask;
};
UNPOINT_FRAGMENT Masked masking(Corner in, UNPOINT_SAMPLE_INDEX uint32_t sample) {
  return {in.value + sample, !(is_odd(in.clip) && in.clip.z < 0.5f)};
}

struct Clipped {
  UNPOINT_POSITION Vec4 clip;
  UNPOINT_CLIP_DISTANCE float distances[2];
  float value;
};
UNPOINT_VERTEX Clipped clipping(UNPOINT_IN Vec4 clip, UNPOINT_IN float value) { return {clip, {1, value}, value}; }

struct Dot {
  UNPOINT_POSITION Vec4 clip;
  UNPOINT_POINT_SIZE float size;
  float value;
};
UNPOINT_VERTEX Dot dots(UNPOINT_IN Vec4 clip, UNPOINT_IN float value) { return {clip, 1, value}; }
UNPOINT_FRAGMENT Vec2 in_dot(UNPOINT_POINT_COORD Vec2 at) { return at; }

struct Matrix {
  Vec4 columns[4];
};
struct Turned {
  UNPOINT_POSITION Vec4 clip;
  Vec2 basis[2];
};
UNPOINT_VERTEX Turned matrix_out(UNPOINT_IN Vec4 clip, UNPOINT_IN float value, UNPOINT_IN Matrix model, float scale) {
  float lanes[4], turned[4] = {};
  std::memcpy(lanes, &clip, sizeof lanes);
  for (int column = 0; column < 4; ++column) {
    const auto [x, y, z, w] = model.columns[column];
    for (int row = 0; const float factor : {x, y, z, w}) turned[row++] += factor * lanes[column];
  }
  return {{turned[0], turned[1], turned[2], turned[3]}, {{value, scale}, {3, value * scale}}};
}
UNPOINT_FRAGMENT Vec2 matrix_in(Turned in, int32_t flip) { return in.basis[is_odd(in.clip) ^ flip]; }

struct Slopes {
  Vec4 plain;
  Vec4 fine;
};
UNPOINT_FRAGMENT Slopes derivatives(Corner in) {
  const float x = in.clip.x, y = in.clip.y;
  float plane = 3 * x;
  if (is_odd(in.clip))
    for (int step = 0; step < static_cast<int>(x); ++step) plane += in.clip.w - 1; // the pixels part, and meet again
  plane -= 5 * y;
  return {{unpoint_dfdx(plane), unpoint_dfdy(plane), unpoint_fwidth(plane), unpoint_dfdy(in.value)},
          {unpoint_dfdx_fine(x * y), unpoint_dfdy_fine(x * y), unpoint_dfdx_coarse(plane), unpoint_dfdy_coarse(plane)}};
}

UNPOINT_FRAGMENT Vec2 plain_derivatives(Corner in) {
  if (is_odd(in.clip)) unpoint_discard();
  return {unpoint_dfdx(3 * in.clip.x), unpoint_dfdy(in.value)};
}

static unsigned index_of(Vec4 at) { return static_cast<unsigned>(at.y) * 16 + static_cast<unsigned>(at.x); }

struct Bits {
  Counts counted, computed;
};
UNPOINT_FRAGMENT Bits bits(Corner in, const uint32_t *words) {
  const uint32_t a = words[index_of(in.clip)], b = words[index_of(in.clip) + 1];
  const int32_t divisor = static_cast<int32_t>(b) >> 20 | 2;
  return {{static_cast<uint32_t>(__builtin_popcount(a)) << 24, static_cast<uint32_t>(__builtin_clzg(a, 32)),
           static_cast<uint32_t>(__builtin_ctzg(a, 32)), __builtin_bitreverse32(a)},
          {static_cast<uint32_t>(uint64_t{a} * b >> 32), static_cast<uint32_t>(static_cast<int32_t>(a) / divisor),
           static_cast<uint32_t>(static_cast<int32_t>(b) % divisor), 0}};
}

using Pair = float __attribute__((ext_vector_type(2)));
using Quad = float __attribute__((ext_vector_type(4)));
UNPOINT_FRAGMENT Vec4 long_buffers(Corner in, const float *ones, const Pair *pairs, const Quad *quads) {
  const unsigned index = 37 * index_of(in.clip);
  const Quad quad = quads[index] * quads[1];
  const Pair pair = pairs[index] * pairs[1];
  return {ones[index] + UNPOINT_LENGTH(ones), pair.x + pair.y, quad.x + quad.y + quad.z + quad.w,
          reinterpret_cast<const float *>(quads + index + 1)[index % 4]};
}

struct Named {
  UNPOINT_POSITION Vec4 clip;
  float first;
  Vec3 unread;
  Vec2 second;
};
struct NamedBackwards {
  Vec2 second;
  UNPOINT_IN float first;
};
UNPOINT_VERTEX Named named_out(UNPOINT_IN Vec4 clip, UNPOINT_IN float value) {
  return {clip, value, {7, 8, 9}, {2 * value, 3}};
}
UNPOINT_FRAGMENT Vec4 named_in(NamedBackwards in) { return {in.first, in.second.x, in.second.y, 0}; }

struct Numbered {
  UNPOINT_LOCATION(9) float a;
  UNPOINT_POSITION Vec4 clip;
  UNPOINT_LOCATION(2) Vec2 b;
};
UNPOINT_VERTEX Numbered numbered_out(UNPOINT_LOCATION(5) Vec4 clip, UNPOINT_LOCATION(1) float value) {
  return {value, clip, {2 * value, 3}};
}
UNPOINT_FRAGMENT Vec4 numbered_in(UNPOINT_LOCATION(2) Vec2 a, UNPOINT_LOCATION(9) float b) { return {b, a.x, a.y, 0}; }

struct Node {
  const Node *next;
  const float *weight;
};
struct Shape {
  virtual float scaled(float by) const = 0;
};
struct Doubling : Shape {
  float scaled(float by) const override { return 2 * by; }
};
struct Adding : Shape {
  explicit Adding(const float *term) : term(term) {}
  float scaled(float by) const override { return by + *term; }
  const float *term;
};

static float sum_of(const Node *node) { return node ? *node->weight + 2 * sum_of(node->next) : 0; }

/// A list on the stack that points into a buffer, a table and an input; recursion; a virtual call.
static float tangle(unsigned choice, const float *input, const float *weights) {
  static const float table[] = {0.5f, 0.25f};
  const float *sources[] = {weights + choice % 4, table + choice % 2, input};
  Node nodes[3];
  for (unsigned index = 0; index < 3; ++index)
    nodes[index] = {index < choice % 3 ? &nodes[index + 1] : nullptr, sources[(choice + index) % 3]};
  const Doubling doubling;
  const Adding adding(input);
  const Shape *shapes[] = {&doubling, &adding};
  return shapes[choice % 2]->scaled(sum_of(nodes));
}

UNPOINT_VERTEX Corner pointers_out(UNPOINT_VERTEX_INDEX uint32_t index, const char *packed, const float *weights) {
  Corner corner;
  std::memcpy(&corner, packed + 1 + index * sizeof corner, sizeof corner);
  corner.value = tangle(index, &corner.value, weights);
  return corner;
}
UNPOINT_FRAGMENT float pointers_in(Corner in, const float *weights) {
  return tangle(static_cast<unsigned>(in.clip.x + 5 * static_cast<int>(in.clip.y)), &in.value, weights);
}
