// Each program compares its kernels with plain code on the host, and ends with `passed()`.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(...)                                                                                                     \
  ((__VA_ARGS__) ? (void)0 : (fprintf(stderr, "error: line %d: %s\n", __LINE__, #__VA_ARGS__), exit(1)))

/// Device memory that starts as zeros, or as a vector's elements.
template <class T> struct Array {
  explicit Array(size_t count) : Array(std::vector<T>(count)) {}
  explicit Array(const std::vector<T> &values) : count(values.size()) {
    CHECK(!cudaMalloc(&data, count * sizeof(T)));
    CHECK(!cudaMemcpy(data, values.data(), count * sizeof(T), cudaMemcpyHostToDevice));
  }
  ~Array() { cudaFree(data); }
  operator T *() const { return data; }

  std::vector<T> read() const {
    std::vector<T> values(count);
    CHECK(!cudaGetLastError() && !cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

  T *data;
  size_t count;
};

inline int passed() {
  CHECK(!cudaDeviceSynchronize() && !cudaGetLastError());
  return puts("passed"), 0;
}
