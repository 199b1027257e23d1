// Pointers that are taken apart and put together again: by bytes, through text, and in an xor-linked list.
#include "../case.h"

struct Node { uintptr_t both; uint32_t value; };

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t first[2] = {in[0], in[1]}, second[2] = {in[2], in[3]};
  const uint32_t *chosen = in[4] & 1 ? first : in + 5, *copy;
  for (uint32_t i = 0; i < 8; i++) ((volatile char *)&copy)[(i + in[6]) % 8] = ((char *)&chosen)[(i + in[6]) % 8];
  out[0] = copy[1];

  char text[16];
  for (int i = 0; i < 16; i++) text[i] = "0123456789abcdef"[(uintptr_t)(second + (in[7] & 1)) >> 4 * i & 15];
  uintptr_t parsed = 0;
  for (int i = 15; i >= 0; i--) parsed = parsed << 4 | (uintptr_t)(text[i] <= '9' ? text[i] - '0' : text[i] - 'a' + 10);
  out[1] = *(uint32_t *)parsed;

  uint32_t third[12];
  for (int i = 0; i < 12; i++) third[i] = ~in[i];
  uintptr_t rebuilt = 0;
  for (int bit = 0; bit < 64; bit++)
    if ((uintptr_t)third >> bit & 1) rebuilt |= 1ull << bit;
  union { uintptr_t number; uint32_t *pointer; } slots[12];
  for (int i = 0; i < 12; i++) slots[i].number = rebuilt + 4 * i;
  out[3] = *slots[in[12] % 12].pointer;

  uintptr_t distance = (uintptr_t)in - (uintptr_t)out + (in[13] & 4);
  out[4] = (const uint32_t *)((uintptr_t)out + distance) == in;

  struct Node a, b, c;
  a = (struct Node){(uintptr_t)&b, in[8]};
  b = (struct Node){(uintptr_t)&a ^ (uintptr_t)&c, in[9]};
  c = (struct Node){(uintptr_t)&b, in[10]};
  for (struct Node *at = in[11] & 1 ? &a : &c, *before = 0, *next; at; before = at, at = next) {
    out[2] = out[2] * 3 + at->value;
    next = (struct Node *)(at->both ^ (uintptr_t)before);
  }
}
