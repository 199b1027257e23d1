#pragma once

#include <cmath>

struct Vec3 {
  float x, y, z;

  Vec3 operator+(const Vec3 &other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vec3 operator-(const Vec3 &other) const { return {x - other.x, y - other.y, z - other.z}; }
  Vec3 operator*(const Vec3 &other) const { return {x * other.x, y * other.y, z * other.z}; }
  Vec3 operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
  Vec3 &operator+=(const Vec3 &other) { return *this = *this + other; }
  Vec3 &operator*=(const Vec3 &other) { return *this = *this * other; }
};

inline float dot(const Vec3 &a, const Vec3 &b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 normalize(const Vec3 &v) { return v * (1 / std::sqrt(dot(v, v))); }
