// <iostream> sets up its streams from every file that includes it. A kernel has none.
void ios_base_init(void *object) __asm__("_ZNSt8ios_base4InitC1Ev");
void ios_base_init(void *object) { (void)object; }

void ios_base_finish(void *object) __asm__("_ZNSt8ios_base4InitD1Ev");
void ios_base_finish(void *object) { (void)object; }

static unsigned long little_endian(const unsigned char *bytes, unsigned long count) {
  unsigned long value = 0;
  while (count) value = value << 8 | bytes[--count];
  return value;
}

// What std::hash of floats and strings calls. In libstdc++ it is MurmurHash64A, and the results must be the host's.
unsigned long hash_bytes(const unsigned char *bytes, unsigned long length, unsigned long seed) __asm__("_ZSt11_Hash_bytesPKvmm");
unsigned long hash_bytes(const unsigned char *bytes, unsigned long length, unsigned long seed) {
  const unsigned long factor = 0xc6a4a7935bd1e995;
  unsigned long hash = seed ^ length * factor;
  for (; length >= 8; bytes += 8, length -= 8) {
    const unsigned long word = little_endian(bytes, 8) * factor;
    hash = (hash ^ (word ^ word >> 47) * factor) * factor;
  }
  if (length) hash = (hash ^ little_endian(bytes, length)) * factor;
  hash = (hash ^ hash >> 47) * factor;
  return hash ^ hash >> 47;
}
