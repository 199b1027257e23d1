// Vertex and fragment stages for C and C++. A stage is an ordinary function that takes and returns structs:
//
//   struct Varyings { UNPOINT_POSITION Vec4 clip; Vec2 uv; };
//   UNPOINT_VERTEX Varyings place(UNPOINT_IN Vertex vertex, Camera camera);
//   UNPOINT_FRAGMENT Vec4 shade(Varyings in, const Material *material);
//
// For any other compiler the marks are empty, so a host program can share the structs and the functions.
#ifndef UNPOINT_STAGE_H
#define UNPOINT_STAGE_H

#ifdef __UNPOINT__
#define UNPOINT_VERTEX __attribute__((annotate("unpoint.vertex"), used))
#define UNPOINT_FRAGMENT __attribute__((annotate("unpoint.fragment"), used))
/// On a fragment stage: the depth and stencil tests run first, whatever the stage discards or writes.
#define UNPOINT_EARLY_DEPTH_TESTS __attribute__((annotate("unpoint.early_depth_tests")))
#define UNPOINT_MARK_(...) __attribute__((annotate("unpoint.stage." __VA_ARGS__)))
#else
#define UNPOINT_VERTEX
#define UNPOINT_FRAGMENT
#define UNPOINT_EARLY_DEPTH_TESTS
#define UNPOINT_MARK_(...)
#endif

// These stand before a member, a parameter, or a function for its result. A parameter that has one is an input, and so
// is a struct with such a member. The other parameters are arguments, as in a kernel.

#define UNPOINT_IN UNPOINT_MARK_("in")
/// The number of an attribute, varying or render target; of the first, for an array or a struct of them.
#define UNPOINT_LOCATION(number) UNPOINT_MARK_("location", number)
/// With 1, the second colour that the blending of render target 0 may use.
#define UNPOINT_BLEND_SOURCE(number) UNPOINT_MARK_("blend_source", number)

// How a varying is interpolated. Integers are always flat.
#define UNPOINT_FLAT UNPOINT_MARK_("flat")
#define UNPOINT_NO_PERSPECTIVE UNPOINT_MARK_("no_perspective")
#define UNPOINT_CENTROID UNPOINT_MARK_("centroid")
#define UNPOINT_PER_SAMPLE UNPOINT_MARK_("per_sample")

// Into a vertex stage: integers. The first two include their bases.
#define UNPOINT_VERTEX_INDEX UNPOINT_MARK_("vertex_index")
#define UNPOINT_INSTANCE_INDEX UNPOINT_MARK_("instance_index")
#define UNPOINT_BASE_VERTEX UNPOINT_MARK_("base_vertex")
#define UNPOINT_BASE_INSTANCE UNPOINT_MARK_("base_instance")
#define UNPOINT_DRAW_INDEX UNPOINT_MARK_("draw_index")
#define UNPOINT_VIEW_INDEX UNPOINT_MARK_("view_index")

/// Four floats. Out of a vertex stage, in clip space: y up, z from 0 to w. Into a fragment stage: x and y in pixels
/// from the top left, the depth, and 1 / w.
#define UNPOINT_POSITION UNPOINT_MARK_("position")
/// With the position: equal code computes it equally in every shader.
#define UNPOINT_INVARIANT UNPOINT_MARK_("invariant")
// Out of a vertex stage: a float, up to eight floats twice, and two integers.
#define UNPOINT_POINT_SIZE UNPOINT_MARK_("point_size")
#define UNPOINT_CLIP_DISTANCE UNPOINT_MARK_("clip_distance")
#define UNPOINT_CULL_DISTANCE UNPOINT_MARK_("cull_distance")
#define UNPOINT_LAYER UNPOINT_MARK_("layer")
#define UNPOINT_VIEWPORT_INDEX UNPOINT_MARK_("viewport_index")

// Into a fragment stage: a bool, two floats, and three integers. The mask may also be an output.
#define UNPOINT_FRONT_FACING UNPOINT_MARK_("front_facing")
#define UNPOINT_POINT_COORD UNPOINT_MARK_("point_coord")
#define UNPOINT_PRIMITIVE_INDEX UNPOINT_MARK_("primitive_index")
#define UNPOINT_SAMPLE_INDEX UNPOINT_MARK_("sample_index")
#define UNPOINT_SAMPLE_MASK UNPOINT_MARK_("sample_mask")
/// Out of a fragment stage: a float that replaces the fragment's depth.
#define UNPOINT_DEPTH UNPOINT_MARK_("depth")

#ifdef __cplusplus
extern "C" {
#endif

/// Drops the fragment, and returns. The invocation writes nothing more, but its neighbours' derivatives still work.
void unpoint_discard(void);
/// Drops the fragment, and ends the invocation.
#ifdef __GNUC__
__attribute__((noreturn))
#endif
void unpoint_terminate(void);

// How a value changes from one pixel to the next, rightwards and downwards. The four pixels of a quad must all make the
// call. A fine derivative is that of the pixel's own row or column, and a coarse one is the same for the whole quad.
float unpoint_dfdx(float value);
float unpoint_dfdy(float value);
float unpoint_dfdx_fine(float value);
float unpoint_dfdy_fine(float value);
float unpoint_dfdx_coarse(float value);
float unpoint_dfdy_coarse(float value);

#ifdef __UNPOINT__
static inline float unpoint_fwidth(float value) {
  return __builtin_fabsf(unpoint_dfdx(value)) + __builtin_fabsf(unpoint_dfdy(value));
}
#else
float unpoint_fwidth(float value);
#endif

#ifdef __cplusplus
}
#endif

#endif
