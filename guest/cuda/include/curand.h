// Arrays of random numbers. The host draws them, from the generator of <curand_kernel.h>, and copies them.
#include <curand_kernel.h>

#ifndef CURAND_H_
#define CURAND_H_

// clang-format off
typedef enum curandStatus {
  CURAND_STATUS_SUCCESS = 0, CURAND_STATUS_VERSION_MISMATCH = 100, CURAND_STATUS_NOT_INITIALIZED, CURAND_STATUS_ALLOCATION_FAILED,
  CURAND_STATUS_TYPE_ERROR, CURAND_STATUS_OUT_OF_RANGE, CURAND_STATUS_LENGTH_NOT_MULTIPLE, CURAND_STATUS_DOUBLE_PRECISION_REQUIRED,
  CURAND_STATUS_LAUNCH_FAILURE = 201, CURAND_STATUS_PREEXISTING_FAILURE, CURAND_STATUS_INITIALIZATION_FAILED,
  CURAND_STATUS_ARCH_MISMATCH, CURAND_STATUS_INTERNAL_ERROR = 999
} curandStatus_t;
typedef enum curandRngType {
  CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A = 121, CURAND_RNG_PSEUDO_MTGP32 = 141,
  CURAND_RNG_PSEUDO_MT19937, CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161
} curandRngType_t;
typedef struct curandGenerator_st { __unpoint::Philox state; cudaMemcpyKind copy; unsigned long long offset; } *curandGenerator_t;

namespace __unpoint {

inline curandStatus_t makeGenerator(curandGenerator_t *generator, cudaMemcpyKind copy) {
  *generator = new curandGenerator_st{{}, copy, 0};
  (*generator)->state.refill();
  return CURAND_STATUS_SUCCESS;
}

inline curandStatus_t restart(curandGenerator_t generator, unsigned long long seed, unsigned long long offset) {
  curand_init(seed, 0, offset, &generator->state);
  return CURAND_STATUS_SUCCESS;
}

template <class T, class Draw> curandStatus_t generate(curandGenerator_t generator, T *to, size_t count, Draw draw) {
  if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
  const size_t most = 1024;
  T piece[most];
  for (size_t done = 0; done < count; done += most) {
    const size_t length = count - done < most ? count - done : most;
    for (size_t at = 0; at < length; at++) piece[at] = draw(&generator->state);
    if (cudaMemcpy(to + done, piece, length * sizeof(T), generator->copy)) return CURAND_STATUS_LAUNCH_FAILURE;
  }
  return CURAND_STATUS_SUCCESS;
}

} // namespace __unpoint

inline curandStatus_t curandCreateGenerator(curandGenerator_t *made, curandRngType_t) { return __unpoint::makeGenerator(made, cudaMemcpyHostToDevice); }
inline curandStatus_t curandCreateGeneratorHost(curandGenerator_t *made, curandRngType_t) { return __unpoint::makeGenerator(made, cudaMemcpyHostToHost); }
inline curandStatus_t curandDestroyGenerator(curandGenerator_t it) { return delete it, CURAND_STATUS_SUCCESS; }
inline curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t it, unsigned long long seed) { return __unpoint::restart(it, seed, it->offset); }
inline curandStatus_t curandSetGeneratorOffset(curandGenerator_t it, unsigned long long offset) { return __unpoint::restart(it, it->state.key, it->offset = offset); }

#define __UNPOINT_LIST(...) __VA_ARGS__
#define __UNPOINT_GENERATE(name, T, more, drawn) \
  inline curandStatus_t curandGenerate##name(curandGenerator_t it, T *to, size_t count __UNPOINT_LIST more) { \
    return __unpoint::generate(it, to, count, [=](__unpoint::Philox *state) { return drawn; }); }
__UNPOINT_GENERATE(, unsigned, (), curand(state))
__UNPOINT_GENERATE(Uniform, float, (), curand_uniform(state))
__UNPOINT_GENERATE(UniformDouble, double, (), curand_uniform_double(state))
__UNPOINT_GENERATE(Normal, float, (, float mean, float deviation), mean + deviation * curand_normal(state))
__UNPOINT_GENERATE(NormalDouble, double, (, double mean, double deviation), mean + deviation * curand_normal_double(state))
__UNPOINT_GENERATE(LogNormal, float, (, float mean, float deviation), curand_log_normal(state, mean, deviation))
// clang-format on

#endif
