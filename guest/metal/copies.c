// Copies that the threads of a Metal kernel share out among themselves. The front end for AIR calls these.
#include <stdbool.h>
#include <unpoint/gpu.h>

// Inlined, so that the sizes of elements become constants.
#define ROUTINE __attribute__((always_inline))

typedef uint32_t __attribute__((may_alias)) Word;
typedef uint16_t __attribute__((may_alias)) HalfWord;

/// Copies `size` bytes, or clears them if `is_present` is false.
static ROUTINE void copy_element(char *to, const char *from, bool is_present, uint32_t size, uint32_t alignment) {
  if (alignment >= sizeof(Word)) {
    for (uint32_t i = 0; i < size / sizeof(Word); ++i) ((Word *)to)[i] = is_present ? ((const Word *)from)[i] : 0;
  } else if (alignment == sizeof(HalfWord)) {
    for (uint32_t i = 0; i < size / sizeof(HalfWord); ++i)
      ((HalfWord *)to)[i] = is_present ? ((const HalfWord *)from)[i] : 0;
  } else {
    for (uint32_t i = 0; i < size; ++i) to[i] = is_present ? from[i] : 0;
  }
}

static ROUTINE int32_t nearest_below(int32_t position, uint32_t end) {
  return position < 0 ? 0 : (uint32_t)position < end ? position : (int32_t)end - 1;
}

/// Fills a tile from a place in another. What lies outside that one is zero, or else its nearest edge. Rows and steps
/// count elements. The active lanes of the SIMD group each take a share, however few they are.
ROUTINE void unpoint_metal_copy_tile(uint32_t size, uint32_t alignment, char *to, uint32_t to_row, uint32_t to_step,
                                     uint32_t to_width, uint32_t to_height, const char *from, uint32_t from_row,
                                     uint32_t from_step, uint32_t from_width, uint32_t from_height, int32_t left,
                                     int32_t top, uint32_t repeats_edge) {
  uint32_t active[4];
  unpoint_subgroup_ballot(1, active);
  const uint32_t rank = __builtin_popcount(active[0] & ((1U << unpoint_subgroup_lane()) - 1));
  for (uint32_t index = rank; index < to_width * to_height; index += __builtin_popcount(active[0])) {
    const uint32_t column = index % to_width;
    const uint32_t row = index / to_width;
    uint32_t x = column + left;
    uint32_t y = row + top;
    if (repeats_edge) {
      x = nearest_below(x, from_width);
      y = nearest_below(y, from_height);
    }
    copy_element(to + (uint64_t)(row * to_row + column * to_step) * size,
                 from + (uint64_t)(y * from_row + x * from_step) * size, x < from_width && y < from_height, size,
                 alignment);
  }
}

/// Gives a threadgroup variable its initial content, or zeros if `content` is null. A barrier must follow.
ROUTINE void unpoint_metal_initialize(char *variable, const char *content, uint32_t size, uint32_t unit) {
  const uint32_t threads = unpoint_group_size(0) * unpoint_group_size(1) * unpoint_group_size(2);
  for (uint32_t index = unpoint_local_index(); index < size / unit; index += threads)
    copy_element(variable + index * unit, content ? content + index * unit : 0, content, unit, unit);
}
