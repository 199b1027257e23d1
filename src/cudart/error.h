#pragma once

#include "core/text.h"

#include <cuda_runtime_api.h>
#include <stdexcept>

namespace unpoint::cudart {

/// What a call of the API returns. If the code does not tell enough, the message goes to standard error.
struct Error : std::runtime_error {
  template <class... Pieces>
  explicit Error(cudaError_t code, const Pieces &...pieces) : runtime_error(concat("", pieces...)), code(code) {}

  cudaError_t code;
};

inline void require(bool condition, cudaError_t code = cudaErrorInvalidValue) {
  if (!condition) throw Error(code);
}

/// What a pointer from the caller points to.
template <class T> T &given(T *pointer, cudaError_t code = cudaErrorInvalidValue) {
  require(pointer, code);
  return *pointer;
}

} // namespace unpoint::cudart
