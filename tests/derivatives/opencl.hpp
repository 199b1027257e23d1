// As much of OpenCL C as vectors.cl needs to build as C++, with doubles. The functions are as its specification defines
// them.
#define OPENCL_ON_CPU
#include <math.h>
#include <unpoint/gpu.h>

#define kernel extern "C"
#define global
#define local static
#define barrier(flags) unpoint_barrier()
#define get_global_id unpoint_global_id
#define get_local_id unpoint_local_id

typedef double half;
typedef double real2 __attribute__((ext_vector_type(2), aligned(8)));
typedef double real3 __attribute__((ext_vector_type(3), aligned(8)));
typedef double real4 __attribute__((ext_vector_type(4), aligned(8)));

static real4 vload4(size_t n, const double *p) { return ((const real4 *)p)[n]; }
static double vload_half(size_t n, const half *p) { return p[n]; }
static void vstore_half(double value, size_t n, half *p) { p[n] = value; }

static real4 sin(real4 v) { return {sin(v.x), sin(v.y), sin(v.z), sin(v.w)}; }
static real4 fmax(real4 a, real4 b) { return a > b ? a : b; }
static double dot(real3 a, real3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static double dot(real4 a, real4 b) { return dot(a.xyz, b.xyz) + a.w * b.w; }
static real3 cross(real3 a, real3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }
template <class T> double length(T v) { return sqrt(dot(v, v)); }
template <class T> double distance(T a, T b) { return length(a - b); }
template <class T> T normalize(T v) { return v / length(v); }
template <class T> T mix(T a, T b, double t) { return a + (b - a) * t; }
#define fast_length length
#define fast_normalize normalize

static double sinpi(double x) { return sin(M_PI * x); }
static double cospi(double x) { return cos(M_PI * x); }
static double tanpi(double x) { return tan(M_PI * x); }
static double asinpi(double x) { return asin(x) / M_PI; }
static double acospi(double x) { return acos(x) / M_PI; }
static double atanpi(double x) { return atan(x) / M_PI; }
static double atan2pi(double y, double x) { return atan2(y, x) / M_PI; }
static double sincos(double x, double *cosine) { return *cosine = cos(x), sin(x); }
static double rsqrt(double x) { return 1 / sqrt(x); }
static double rootn(double x, int n) { return pow(x, 1.0 / n); }
static double mad(double a, double b, double c) { return a * b + c; }
static double fract(double x, double *whole) { return *whole = floor(x), x - *whole; }
static double maxmag(double a, double b) { return fabs(a) > fabs(b) ? a : b; }
static double clamp(double x, double low, double high) { return fmin(fmax(x, low), high); }
static double sign(double x) { return (x > 0) - (x < 0); }
static double step(double edge, double x) { return x >= edge; }
static double radians(double x) { return x * M_PI / 180; }
static double select(double a, double b, int second) { return second ? b : a; }
static double smoothstep(double low, double high, double x) {
  const double t = clamp((x - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}
#define pown pow
#define powr pow
#define native_exp exp
#define native_divide(a, b) ((a) / (b))
