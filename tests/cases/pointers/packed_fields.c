// Bit-fields, a packed struct, a union and odd vectors, in buffers that neighbours write too.
#include "../case.h"

struct __attribute__((packed, may_alias)) Record { uint8_t tag; uint64_t wide; int32_t low : 5, high : 19; uint16_t last; };
typedef uint8_t Bytes3 __attribute__((ext_vector_type(3), may_alias));
typedef uint16_t Shorts8 __attribute__((vector_size(16), aligned(2), may_alias));

void k(uint32_t *out, const uint32_t *in) {
  uint32_t id = unpoint_global_id(0);
  const struct Record *from = (const struct Record *)in + id;
  struct Record *to = (struct Record *)out + id;
  to->wide = from->wide * 3;
  to->high = from->low;
  to->tag = (uint8_t)from->last;
  union { Shorts8 lanes; float real[4]; Bytes3 bytes[4]; } pun = {*(const Shorts8 *)((const uint16_t *)in + id)};
  pun.real[id & 3] = 1.5f;
  pun.lanes += pun.lanes >> 3;
  to->last = pun.bytes[in[id] & 3].z + pun.lanes[in[id] >> 29];
}
