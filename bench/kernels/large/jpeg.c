#include "large.h"

static Arena arena;

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_NO_STDIO
#define STBI_NO_SIMD
#define STBI_NO_FAILURE_STRINGS
#define STBI_NO_LINEAR
#define STBI_NO_THREAD_LOCALS
#define STBI_ONLY_JPEG
#define STBI_MALLOC(size) take(&arena, size)
#define STBI_REALLOC_SIZED(old, from, to) 0
#define STBI_FREE(old)
#include <stb/stb_image.h>

void k(uint32_t *out, const uint32_t *in) {
  arena = arena_in(out);
  int width, height, channels;
  const unsigned char *pixels = stbi_load_from_memory((const stbi_uc *)(in + 1), in[0], &width, &height, &channels, 3);
  if (pixels) report(out, pixels, 3 * width * height);
}
