// Tells `--differentiate` what to leave out, and what a function's derivative is. For C, C++ and OpenCL C. Without that
// option, or with any other compiler, each of these only returns its value.
#ifndef UNPOINT_DERIVATIVE_H
#define UNPOINT_DERIVATIVE_H

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __UNPOINT__
/// `x`, with a derivative of zero.
float unpoint_stop_gradient(float x);
double unpoint_stop_gradient_f64(double x);
/// `value`, with `slope` times the derivative of `input` added to its own.
float unpoint_add_slope(float value, float input, float slope);
double unpoint_add_slope_f64(double value, double input, double slope);
#else
static inline float unpoint_stop_gradient(float x) { return x; }
static inline double unpoint_stop_gradient_f64(double x) { return x; }
static inline float unpoint_add_slope(float value, float input, float slope) { return (void)input, (void)slope, value; }
static inline double unpoint_add_slope_f64(double value, double input, double slope) {
  return (void)input, (void)slope, value;
}
#endif

#ifdef __cplusplus
}

namespace unpoint {

inline float stop_gradient(float x) { return unpoint_stop_gradient(x); }
inline double stop_gradient(double x) { return unpoint_stop_gradient_f64(x); }

inline float add_slope(float value, float input, float slope) { return unpoint_add_slope(value, input, slope); }
inline double add_slope(double value, double input, double slope) { return unpoint_add_slope_f64(value, input, slope); }

/// `function(x)`, whose derivative is `slope(x)`. The function's own code is not differentiated.
template <class Function, class Slope, class Real> Real with_derivative(Function &&function, Slope &&slope, Real x) {
  return add_slope(stop_gradient(Real(function(stop_gradient(x)))), x, Real(slope(x)));
}

/// `function(x, y, ...)`, whose derivative by its `n`th argument is `slopes(x, y, ...)[n]`.
template <class Function, class Slopes, class Real, class... Reals>
Real with_derivative(Function &&function, Slopes &&slopes, Real x, Real y, Reals... rest) {
  const Real inputs[] = {x, y, rest...};
  const auto each = slopes(x, y, rest...);
  Real value = stop_gradient(Real(function(stop_gradient(x), stop_gradient(y), stop_gradient(rest)...)));
  for (unsigned n = 0; n < 2 + sizeof...(rest); ++n) value = add_slope(value, inputs[n], Real(each[n]));
  return value;
}

} // namespace unpoint

#define UNPOINT_STOP_GRADIENT(x) ::unpoint::stop_gradient(x)
#define UNPOINT_ADD_SLOPE(value, input, slope) ::unpoint::add_slope(value, input, slope)
#define UNPOINT_WITH_DERIVATIVE(function, slope, x)                                                                    \
  ::unpoint::with_derivative([&](auto at) { return function(at); }, [&](auto at) { return slope(at); }, x)
#else
// These take floats or doubles.
#define UNPOINT_IN_PRECISION_OF(x, name, arguments)                                                                    \
  (__extension__ _Generic((x), double: name##_f64 arguments, default: name arguments))
#define UNPOINT_STOP_GRADIENT(x) UNPOINT_IN_PRECISION_OF(x, unpoint_stop_gradient, (x))
#define UNPOINT_ADD_SLOPE(value, input, slope) UNPOINT_IN_PRECISION_OF(value, unpoint_add_slope, (value, input, slope))
/// `function(x)`, whose derivative is `slope(x)`. The function's own code is not differentiated.
#define UNPOINT_WITH_DERIVATIVE(function, slope, x)                                                                    \
  __extension__({                                                                                                      \
    const __typeof__((x) + 0) unpoint_input = (x);                                                                     \
    UNPOINT_ADD_SLOPE(UNPOINT_STOP_GRADIENT(function(UNPOINT_STOP_GRADIENT(unpoint_input))), unpoint_input,            \
                      slope(unpoint_input));                                                                           \
  })
#endif

#endif
