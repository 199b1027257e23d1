// C++: classes, templates and the standard library.
#include "real.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace {

struct Vector {
  real x, y, z;

  Vector operator+(const Vector &other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vector operator*(real factor) const { return {x * factor, y * factor, z * factor}; }
  Vector operator-(const Vector &other) const { return *this + other * -1; }
  Vector &operator+=(const Vector &other) { return *this = *this + other; }
  real dot(const Vector &other) const { return x * other.x + y * other.y + z * other.z; }
  real length() const { return std::sqrt(dot(*this)); }
};

struct Shape {
  virtual real grow(real by) = 0;
};

struct Circle final : Shape {
  explicit Circle(real radius) : radius(radius) {}
  real grow(real by) override { return radius += by / 4, radius * radius; }
  real radius;
};

struct Box final : Shape {
  Box(real width, real height) : width(width), height(height) {}
  real grow(real by) override { return width *= std::cos(by), width * height; }
  real width, height;
};

template <int Inputs, int Outputs> struct Layer {
  std::array<real, Outputs> operator()(const std::array<real, Inputs> &in) const {
    std::array<real, Outputs> out = biases;
    for (int o = 0; o < Outputs; ++o) {
      for (int i = 0; i < Inputs; ++i) out[o] += weights[o][i] * in[i];
      out[o] = std::max(out[o], out[o] / 8);
    }
    return out;
  }

  real weights[Outputs][Inputs];
  std::array<real, Outputs> biases;
};

struct Network {
  Layer<3, 4> first;
  Layer<4, 4> second;
  Layer<4, 2> third;
};

struct Sphere {
  Vector centre;
  real radius;
};

NOINLINE std::optional<real> rootOf(real square) { return square > 0 ? std::optional(std::sqrt(square + 1)) : std::nullopt; }

} // namespace

extern "C" {

void virtual_calls(real *y, const real *x, int n) {
  OWN(1);
  Circle circle(x[0]);
  Box box(x[1], x[2]);
  Shape *const shapes[] = {&circle, &box, &circle};
  real v = x[3];
  for (int i = 0; i < n; ++i) v = shapes[(ID + i * i) % 3]->grow(v) / 2 + x[3];
  *y = v;
}

void lambdas(real *y, const real *x, int n) {
  OWN(1);
  real total = x[0];
  const auto add = [&total, scale = x[1]](real v) mutable { total = total * scale + v, scale *= v; };
  auto repeat = [n, x](auto step) {
    for (int i = 0; i < n; ++i) step(x[(ID + i) & 3]);
  };
  repeat(add);
  repeat([&](real v) { total = std::sin(total + v); });
  *y = total;
}

void algorithms(real *y, const real *x, int n) {
  OWN(1);
  std::array<real, 6> own{};
  std::copy_n(x, 4, own.begin());
  std::transform(x, x + 2, x + 2, own.begin() + 4, [](real a, real b) { return a * b; });
  std::reverse(own.begin(), own.begin() + n);
  std::swap(own[ID % 6], *std::max_element(own.begin(), own.end()));
  *y = own[0] * own[1] + std::clamp(own[2], R(-0.5), R(0.5)) * own[5] + std::lerp(own[3], own[4], x[0]);
}

void variants(real *y, const real *x, int n) {
  OWN(1);
  std::optional<real> best;
  for (int i = 0; i < n; ++i)
    if (const auto root = rootOf(x[i & 3] * best.value_or(1))) best = *root * x[0];
  *y = best.value_or(x[1]);
}

void overloads(real *y, const real *x, int n) {
  OWN(1);
  const auto mean = [](real a, real b, real c) { return (a + b + c) / 3; };
  const auto slopes = [](real a, real b, real c) { return std::array{b, c, a * a}; };
  const real stepped = unpoint::with_derivative([](real v) { return std::floor(4 * v); }, [](real) { return 4; }, x[0]);
  *y = unpoint::with_derivative(mean, slopes, stepped, x[1] * x[2], x[3]) * unpoint::stop_gradient(x[1]);
}

void operators(real *y, const real *x, int n) {
  OWN(3);
  Vector position{x[0], x[1], 2 + x[2]}, speed{x[3], 0, 0};
  for (int i = 0; i < n; ++i) {
    speed += position * (-1 / std::pow(position.length(), R(3.0)));
    position += speed * R(0.1);
  }
  *reinterpret_cast<Vector *>(y) = position;
}

void layers(std::array<real, 2> *y, const std::array<real, 3> *x, const Network &network) {
  y[ID] = network.third(network.second(network.first(x[ID])));
}

void sphere_tracing(real *y, const Sphere *spheres) {
  const Vector direction{R(0.02) * ID, R(0.1), 1};
  Vector at{R(0.3), R(0.3), -2};
  for (int step = 0; step < 12; ++step) {
    real nearest = 1;
    for (int n = 0; n < 3; ++n) nearest = std::min(nearest, (at - spheres[n].centre).length() - spheres[n].radius);
    if (nearest < R(0.05)) break;
    at += direction * (nearest / 2);
  }
  y[ID] = at.z;
}
}
