// EXCLUDE: wgsl
#include "../case.h"

#include <atomic>

struct Node {
  Node *next;
};
struct Shared {
  uint64_t tickets, swapped, flipped;
  int64_t least;
  double total;
  uint32_t narrow, torn;
  float sum;
  uint32_t seen[256];
};

static std::atomic<uint32_t> before = 7;
static std::atomic<uint64_t> arrivals = 0xffff'ff80;
static std::atomic<Node *> stack;
static std::atomic<uint64_t> pair;

void k(uint32_t *out, const uint32_t *in) {
  constexpr auto relaxed = std::memory_order_relaxed;
  constexpr uint64_t step = 0xf000'0001;
  const uint32_t id = unpoint_global_id(0);
  in += 16 * id;
  Shared &shared = *reinterpret_cast<Shared *>(out);
  const uint64_t wide = uint64_t{in[0]} << 32 | in[1];

  const uint64_t ticket = std::atomic_ref(shared.tickets).fetch_add(step, relaxed);
  if (ticket % step == 0) shared.seen[ticket / step] = 1;
  std::atomic_ref(shared.flipped).fetch_xor(wide, relaxed);
  __atomic_fetch_min(&shared.least, int64_t(wide), __ATOMIC_RELAXED);
  std::atomic_ref(shared.total).fetch_add(in[2], relaxed);
  std::atomic_ref(shared.narrow).fetch_add(in[3], relaxed);
  std::atomic_ref(shared.sum).fetch_add(float(in[4] % 1024), relaxed);
  const std::atomic_ref swapped(shared.swapped);
  for (uint64_t old = swapped.load(relaxed); !swapped.compare_exchange_weak(old, old + wide, relaxed);) {}

  pair.store(uint64_t{id} << 32 | id, relaxed);
  if (const uint64_t both = pair.load(relaxed); both >> 32 != uint32_t(both)) std::atomic_ref(shared.torn) = 1;

  static const uint64_t table[2] = {42, 43};
  const uint64_t *either = id % 2 ? &table[id / 2 % 2] : &shared.swapped;
  if (const uint64_t found = __atomic_load_n(either, __ATOMIC_RELAXED); id % 2) out[2048 + id] = found;

  // The last to arrive counts the nodes, and clears their addresses.
  Node *own = reinterpret_cast<Node *>(out + 1024) + id;
  own->next = stack.load(relaxed);
  while (!stack.compare_exchange_weak(own->next, own)) {}
  before.fetch_add(1, relaxed);
  if (arrivals++ != 0xffff'ff80 + uint64_t{255}) return;
  out[512] = before;
  for (Node *node = stack.exchange(nullptr); node; ++out[513]) {
    Node *next = node->next;
    node->next = nullptr;
    node = next;
  }
}
