// Accesses that are joined into vectors, and local arrays that are split by field.
#include "../case.h"

struct Record {
  uint32_t key;
  uint8_t bytes[4];
  const uint32_t *source;
};

WORKGROUP uint32_t shared[64 * 8];

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  struct Record records[10];
  for (uint32_t i = 0; i < 10 + (in[3] == 1234567); i++)
    records[(i + in[7] % 10) % 10] = (struct Record){in[11] * i, {i, 2 * i, 3 * i, 4 * i}, in[15] >> i & 1 ? in : 0};
  const struct Record *chosen = &records[in[0] % 10];

  // Two rows that may be one, with loads between the stores.
  uint32_t *mine = shared + 8 * unpoint_local_id(0);
  for (int i = 0; i < 8; i++) mine[i] = in[i];
  unpoint_barrier();
  uint32_t *row = mine + 4 * (in[1] & 1), *other = mine + 4 * (in[2] & 1);
  const uint32_t before = other[1];
  for (int i = 0; i < 4; i++) row[i] = row[i] * 3 + before;
  for (int i = 0; i < 4; i++) out[i] = other[i];
  for (int i = 0; i < 8; i++) out[4 + i] = mine[i];

  out[12] = chosen->key;
  out[13] = chosen->bytes[1] + chosen->bytes[3];
  out[14] = chosen->source == 0;
  out[15] = chosen->source == in;
}
