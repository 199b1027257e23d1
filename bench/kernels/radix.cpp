// Each workgroup sorts a tile of keys by their low `bits`, two bits at a time. A tile has fewer than 256 keys, so the
// counts of the four digits fit in the bytes of one word. `group` is the size of a workgroup.
#include <array>
#include <cstddef>
#include <unpoint/gpu.h>

constexpr size_t groupSize = 32, each = 4, tileSize = groupSize * each;
using Keys = std::array<uint32_t, each>;

struct Sums {
  uint32_t before, total;
};

static Sums scanGroup(uint32_t value, size_t me, size_t group) {
  UNPOINT_WORKGROUP std::array<uint32_t, groupSize> sums;
  uint32_t running = value;
  for (size_t reach = 1; reach < group; reach *= 2) {
    sums[me] = running;
    unpoint_barrier();
    if (me >= reach) running += sums[me - reach];
    unpoint_barrier();
  }
  sums[me] = running;
  unpoint_barrier();
  return {running - value, sums.back()};
}

template <class Digit> static void sortByDigit(Keys &keys, size_t me, size_t group, Digit digit) {
  UNPOINT_WORKGROUP std::array<uint32_t, tileSize> sorted;
  uint32_t counts = 0;
  for (const uint32_t key : keys) counts += 1u << 8 * digit(key);

  const auto [before, total] = scanGroup(counts, me, group);
  uint32_t places = before + total * 0x01010100;
  for (const uint32_t key : keys) {
    sorted[places >> 8 * digit(key) & 0xff] = key;
    places += 1u << 8 * digit(key);
  }
  unpoint_barrier();
  for (size_t i = 0; i < each; i++) keys[i] = sorted[me * each + i];
}

extern "C" UNPOINT_KERNEL void radix(Keys *all, uint32_t bits, uint32_t group) {
  Keys &mine = all[unpoint_global_id(0)];
  Keys keys = mine;
  for (uint32_t shift = 0; shift < bits; shift += 2)
    sortByDigit(keys, unpoint_local_id(0), group, [shift](uint32_t key) { return key >> shift & 3; });
  mine = keys;
}
