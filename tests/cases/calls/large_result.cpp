// Structs that are too large to be values are returned through memory.
#include "../case.h"

struct Table {
  uint8_t tag;
  uint32_t words[300];
  uint16_t last;
};

__attribute__((const, noinline)) static Table filled(uint32_t seed) {
  Table table = {static_cast<uint8_t>(seed), {}, 7};
  for (uint32_t i = 0; i < 300; i += 37) table.words[i] = seed * i;
  return table;
}

static Table swapped(const Table &table, uint32_t index) {
  if (index % 3 == 0) return filled(index);
  Table result = table;
  result.words[index % 300] = table.words[37];
  result.words[37] = table.words[index % 300];
  return result;
}

static Table first(const Table &table, uint32_t) { return table; }

struct Counter {
  uint32_t *count;
  ~Counter() { ++*count; }
};

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  out[4] = 0;
  const Counter counter = {out + 4};
  Table table = filled(in[0]);
  table = swapped(table, in[1]);
  table = (in[2] & 1 ? swapped : first)(table, in[3]);
  out[0] = table.tag + table.last;
  out[1] = table.words[37] + table.words[in[1] % 300];
  out[2] = table.words[in[3] % 300];
  out[3] = filled(in[4]).words[74];
}
