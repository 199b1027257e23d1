// The kernels here compute with `real`: a float on the device, and a double in the reference on the CPU.
// tests/suites/derivatives/kernels.py has their arguments.
#include <unpoint/derivative.h>

#ifdef ON_CPU
typedef double real, real16;
typedef unsigned long real_bits;
#define R(literal) literal
#else
typedef float real;
typedef unsigned real_bits;
#define R(literal) literal##f
#endif

#if !defined(__OPENCL_C_VERSION__) && !defined(OPENCL_ON_CPU)
#include <unpoint/gpu.h>
#ifndef ON_CPU
typedef _Float16 real16;
#endif
#ifndef __cplusplus
#include <string.h>
#include <tgmath.h>
#endif
#define ID unpoint_global_id(0)
#define LOCAL_ID unpoint_local_id(0)
#define NOINLINE __attribute__((noinline))
#endif

// An invocation owns `outputs` numbers of `y` and four of `x`.
#define OWN(outputs) y += (outputs) * ID, x += 4 * ID
