// Initializers act as if they ran once, whether their statics are shared or private, global or local.
#include "../case.h"

#include <atomic>

constexpr auto relaxed = std::memory_order_relaxed;

struct Squares {
  uint32_t values[8];
  explicit Squares(uint32_t bias) {
    for (uint32_t i = 0; i < 8; i++) values[i] = i * i + bias;
  }
};

struct Counters {
  std::atomic<uint32_t> counts[4];
  const Squares *origin;
  explicit Counters(const Squares &squares) : origin(&squares) {
    for (uint32_t i = 0; i < 4; i++) counts[i].store(squares.values[i + 1], relaxed);
  }
};

static Squares squares(3);
static Counters global(squares);

static Counters &local() {
  static Counters counters(squares);
  return counters;
}

static uint32_t lookUp(uint32_t index, uint32_t bias) {
  static const Squares table(bias);
  return table.values[index % 8];
}

void k(uint32_t *out, const uint32_t *in) {
  const uint32_t *const all = in;
  OWN_WORDS;
  const uint32_t group = unpoint_group_id(0);
  thread_local Squares own(in[3]);
  out[0] = lookUp(in[0], 11);
  static const uint32_t first = all[0];
  global.counts[group].fetch_add(in[1], relaxed);
  local().counts[group].fetch_add(in[2], relaxed);
  unpoint_barrier();
  out[1] = global.counts[group].load(relaxed);
  out[2] = local().counts[group].load(relaxed);
  out[3] = local().origin->values[in[0] % 8] + lookUp(in[1], 11);
  out[4] = own.values[2] + first;
}
