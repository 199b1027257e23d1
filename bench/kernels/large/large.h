// Each program is `k(out, in)`. Its input is a length and so many bytes, and its output a hash of what it decodes.
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif
uint32_t unpoint_global_id(uint32_t dim);
void k(uint32_t *out, const uint32_t *in);
#ifdef __cplusplus
}
#endif

/// Memory for a library that wants a heap. Nothing is freed.
typedef struct {
  unsigned char *next, *end;
} Arena;

static inline void *take(Arena *arena, size_t size) {
  size = (size + 15) & ~(size_t)15;
  if (size > (size_t)(arena->end - arena->next)) return NULL;
  arena->next += size;
  return arena->next - size;
}

/// The output's words after the first 16.
static inline Arena arena_in(uint32_t *out) {
  unsigned char *start = (unsigned char *)(out + 16);
  const Arena arena = {start, start + (512 << 10)};
  return arena;
}

static inline void report(uint32_t *out, const unsigned char *bytes, size_t count) {
  out[0] = count;
  for (size_t i = 0; i < count; i++) out[1] = out[1] * 31 + bytes[i];
}
