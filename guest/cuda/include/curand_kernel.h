// Random numbers in kernels. Every kind of state is Philox4x32-10, from Salmon and others, "Parallel Random Numbers: As
// Easy as 1, 2, 3". Its key is the seed, and its counter the offset and then the subsequence.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <cuda_runtime.h>
#include <math.h>

namespace __unpoint {

struct Philox {
  unsigned long long key, subsequence, position; ///< the last counts words
  unsigned words[4];
  float spareNormal;
  bool hasSpareNormal;

  __host__ __device__ void refill() {
    unsigned a = position >> 2, b = position >> 34, c = subsequence, d = subsequence >> 32;
    for (unsigned round = 0; round < 10; round++) {
      const unsigned long long first = 0xD2511F53ULL * a, second = 0xCD9E8D57ULL * c;
      a = (unsigned)(second >> 32) ^ b ^ ((unsigned)key + round * 0x9E3779B9U), b = second;
      c = (unsigned)(first >> 32) ^ d ^ ((unsigned)(key >> 32) + round * 0xBB67AE85U), d = first;
    }
    words[0] = a, words[1] = b, words[2] = c, words[3] = d;
  }

  __host__ __device__ unsigned next() {
    const unsigned word = words[position % 4];
    if (++position % 4 == 0) refill();
    return word;
  }
};

} // namespace __unpoint

// clang-format off
#define __UNPOINT_RANDOM_STATE(name) typedef struct name : __unpoint::Philox {} name##_t;
__UNPOINT_RANDOM_STATE(curandStateXORWOW) __UNPOINT_RANDOM_STATE(curandStateMRG32k3a) __UNPOINT_RANDOM_STATE(curandStatePhilox4_32_10)
typedef curandStateXORWOW curandState, curandState_t;

__UNPOINT_BOTH void skipahead(unsigned long long words, __unpoint::Philox *state) { state->position += words, state->refill(); }
__UNPOINT_BOTH void skipahead_sequence(unsigned long long count, __unpoint::Philox *state) { state->subsequence += count, state->refill(); }
__UNPOINT_BOTH void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset, __unpoint::Philox *state) {
  *state = {seed, subsequence, offset, {}, 0, false};
  state->refill();
}

__UNPOINT_BOTH unsigned curand(__unpoint::Philox *state) { return state->next(); }
/// In (0, 1], as are the next.
__UNPOINT_BOTH float curand_uniform(__unpoint::Philox *state) { return (state->next() + 0.5f) * 2.3283064365386963e-10f; }
__UNPOINT_BOTH double curand_uniform_double(__unpoint::Philox *state) {
  const unsigned long long high = state->next();
  return ((high << 21 ^ state->next()) + 0.5) * 1.1102230246251565e-16;
}

// Box and Muller's method.
__UNPOINT_BOTH float2 curand_normal2(__unpoint::Philox *state) {
  const float radius = sqrtf(-2 * logf(curand_uniform(state))), angle = 6.2831853f * curand_uniform(state);
  return {radius * sinf(angle), radius * cosf(angle)};
}
__UNPOINT_BOTH double2 curand_normal2_double(__unpoint::Philox *state) {
  const double radius = sqrt(-2 * log(curand_uniform_double(state))), angle = 6.283185307179586 * curand_uniform_double(state);
  return {radius * sin(angle), radius * cos(angle)};
}
__UNPOINT_BOTH float curand_normal(__unpoint::Philox *state) {
  if (!(state->hasSpareNormal = !state->hasSpareNormal)) return state->spareNormal;
  const float2 pair = curand_normal2(state);
  return state->spareNormal = pair.y, pair.x;
}
__UNPOINT_BOTH double curand_normal_double(__unpoint::Philox *state) { return curand_normal2_double(state).x; }
__UNPOINT_BOTH float curand_log_normal(__unpoint::Philox *state, float mean, float deviation) { return expf(mean + deviation * curand_normal(state)); }
__UNPOINT_BOTH double curand_log_normal_double(__unpoint::Philox *state, double mean, double deviation) {
  return exp(mean + deviation * curand_normal_double(state));
}

__UNPOINT_BOTH uint4 curand4(__unpoint::Philox *s) { return {curand(s), curand(s), curand(s), curand(s)}; }
__UNPOINT_BOTH float4 curand_uniform4(__unpoint::Philox *s) { return {curand_uniform(s), curand_uniform(s), curand_uniform(s), curand_uniform(s)}; }
__UNPOINT_BOTH float4 curand_normal4(__unpoint::Philox *state) {
  const float2 first = curand_normal2(state), second = curand_normal2(state);
  return {first.x, first.y, second.x, second.y};
}
// clang-format on

#include <curand.h>

#endif
