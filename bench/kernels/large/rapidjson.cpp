#include "large.h"

#include <rapidjson/reader.h>

namespace {

struct Hasher : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Hasher> {
  bool Default() { return add(1); }
  bool Uint(unsigned number) { return add(number); }
  bool Double(double number) { return add(static_cast<int32_t>(number * 1000)); }
  bool String(const char *text, rapidjson::SizeType length, bool /*copy*/) { return add(length + text[0]); }
  bool add(uint32_t value) { return hash = hash * 31 + value, true; }

  uint32_t hash = 0;
};

/// Parsing in place needs no memory.
struct NoAllocator {
  static void *Realloc(void * /*old*/, size_t /*from*/, size_t /*to*/) { return nullptr; }
  static void Free(void * /*old*/) {}
};

} // namespace

void k(uint32_t *out, const uint32_t *in) {
  char *text = static_cast<char *>(memcpy(out + 16, in + 1, in[0]));
  rapidjson::InsituStringStream stream(text);
  NoAllocator allocator;
  Hasher hasher;
  rapidjson::GenericReader<rapidjson::UTF8<>, rapidjson::UTF8<>, NoAllocator> reader(&allocator);
  out[0] = !reader.Parse<rapidjson::kParseInsituFlag>(stream, hasher).IsError();
  out[1] = hasher.hash;
}
