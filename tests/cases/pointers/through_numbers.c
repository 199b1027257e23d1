// Addresses that pass through a double, text, a table or branches, into slots where other pointers are stored too.
#include "../case.h"

union Slot { uint32_t *pointer; uint64_t number; uint8_t bytes[8]; };

#define SLOTS(name, initial) union Slot name[9]; for (int i = 0; i < 9; i++) name[i].pointer = initial

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  uint32_t other = in[0], a = in[1], b = in[2], c = in[3], d = in[4], e = in[5];
  const uint32_t at = in[6] % 9, from = in[7] & 1 ? at : in[8] % 9;

  SLOTS(source, in[9] >> i & 1 ? &a : &b);
  volatile double real = source[at].number;
  out[0] = *(uint32_t *)(uintptr_t)real;

  SLOTS(branched, &other);
  volatile uint64_t rebuilt = 0;
  for (int i = 0; i < 64; i++)
    if ((uintptr_t)&c >> i & 1) rebuilt |= 1ull << i;
  branched[at].number = rebuilt;
  out[1] = *branched[from].pointer;

  SLOTS(parsed, &other);
  volatile char text[16];
  for (int i = 0; i < 16; i++) text[i] = "0123456789abcdef"[(uintptr_t)&d >> 4 * i & 15];
  uint64_t number = 0;
  for (int i = 15; i >= 0; i--) number = number << 4 | (text[i] <= '9' ? text[i] - '0' : text[i] - 'a' + 10);
  parsed[at].number = number;
  out[2] = *parsed[from].pointer;

  // No instruction makes this address an integer: its bytes index a table, whose entries are only moved.
  SLOTS(original, &e);
  SLOTS(looked, &other);
  uint8_t identity[256];
  for (int i = 0; i < 256; i++) identity[i] = i;
  for (int i = 0; i < 8; i++) looked[at].bytes[i] = identity[original[from].bytes[i]];
  *looked[from].pointer += 5;
  out[3] = e, out[4] = other;
}
