// What the kernels of `unpoint devices --test` share. Each takes two buffers of zeros, and runs in two workgroups.
#pragma once

#include <bit>
#include <unpoint/gpu.h>

class Probe {
public:
  Probe(uint32_t *pairs, uint32_t *scratch)
      : scratch(scratch), next(pairs + wordsOfEach * (unpoint_group_id(0) * 64 + unpoint_local_index())),
        zero(scratch[1024]) {}

  /// The same value, which no compiler knows.
  uint32_t word(uint32_t value) const { return value + zero; }
  uint64_t wide(uint64_t value) const { return value + (zero | uint64_t{zero} << 32); }
  float number(float value) const { return fromBits(std::bit_cast<uint32_t>(value)); }
  double number(double value) const { return std::bit_cast<double>(wide(std::bit_cast<uint64_t>(value))); }
  float fromBits(uint32_t bits) const { return std::bit_cast<float>(word(bits)); }

  void expect(uint32_t got, uint32_t right) {
    *next++ = got;
    *next++ = right;
  }
  void expectTrue(bool holds) { expect(holds, 1); }
  void expectFloat(float got, float right) { expect(std::bit_cast<uint32_t>(got), std::bit_cast<uint32_t>(right)); }
  void expectNear(float got, float right, uint32_t ulp) {
    const uint32_t distance = std::bit_cast<uint32_t>(got) - std::bit_cast<uint32_t>(right) + ulp;
    expectFloat(distance <= 2 * ulp ? right : got, right);
  }
  void expectWide(uint64_t got, uint64_t right) {
    expect(static_cast<uint32_t>(got), static_cast<uint32_t>(right));
    expect(static_cast<uint32_t>(got >> 32), static_cast<uint32_t>(right >> 32));
  }
  void expectDouble(double got, double right) {
    expectWide(std::bit_cast<uint64_t>(got), std::bit_cast<uint64_t>(right));
  }

  uint32_t *const scratch; ///< 1024 words

private:
  static constexpr uint32_t wordsOfEach = 32;
  uint32_t *next;
  uint32_t zero;
};

#define PROBE_WITH(marks, name)                                                                                        \
  [[gnu::always_inline]] static void name##_body(Probe &p);                                                            \
  extern "C" UNPOINT_KERNEL marks void name(uint32_t *pairs, uint32_t *scratch) {                                      \
    Probe probe(pairs, scratch);                                                                                       \
    name##_body(probe);                                                                                                \
  }                                                                                                                    \
  static void name##_body(Probe &p)
#define PROBE(name) PROBE_WITH(, name)
