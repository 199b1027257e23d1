#include "large.h"

#include <zlib.h>

static void *allocate(void *arena, unsigned count, unsigned size) { return take(arena, count * size); }
static void release(void *arena, void *block) {}

void k(uint32_t *out, const uint32_t *in) {
  Arena arena = arena_in(out);
  unsigned char *text = take(&arena, 8192);
  z_stream stream = {.next_in = (unsigned char *)(in + 1),
                     .avail_in = in[0],
                     .next_out = text,
                     .avail_out = 8192,
                     .zalloc = allocate,
                     .zfree = release,
                     .opaque = &arena};
  if (inflateInit(&stream) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END) report(out, text, stream.total_out);
}
