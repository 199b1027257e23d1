// A small kernel, whose compile time is that of its headers.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <unpoint/gpu.h>

UNPOINT_KERNEL void median(float *x) {
  std::array<float, 7> values;
  std::copy_n(x, values.size(), values.begin());
  std::nth_element(values.begin(), values.begin() + 3, values.end());
  x[0] = std::optional(std::sqrt(values[3])).value_or(0);
}
