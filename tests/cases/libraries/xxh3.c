// XXH3 from Debian's libxxhash-dev, unchanged, at any alignment and at lengths that reach each of its code paths.
#include "../case.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

void k(uint32_t *out, const uint32_t *in) {
  const uint8_t *text = (const uint8_t *)in;
  OWN_WORDS;
  static const uint32_t longest[] = {4, 17, 129, 241, 2500};
  const size_t length = in[0] % longest[in[1] % 5];
  text += in[2] % 8192;
  const XXH64_hash_t narrow = XXH3_64bits_withSeed(text, length, in[3] & 1 ? in[4] : 0);
  out[0] = narrow, out[1] = narrow >> 32;
}
