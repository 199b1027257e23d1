// The device code of one source file, as unpoint-nvcc puts it into a program and CUDA's runtime finds it there. Users
// keep such programs, so a change to this needs a new `format`, and the runtime must go on reading the old one.
#pragma once

#include "abi/encoding.h"

namespace unpoint {

struct CudaImage {
  static constexpr uint32_t currentFormat = 1;
  /// The `kind` of an image that is linked with all others of that kind.
  static constexpr std::string_view relocatable = "unpoint relocatable device code";

  // Each has the name that the host registers, and a symbol in the bitcode that no other file has by chance.
  struct Kernel {
    std::string name, symbol;
    uint32_t sharedBytes = 0;
    uint32_t mostThreads = 0; ///< of `__launch_bounds__`, or 0
  };
  struct Variable {
    std::string name, symbol;
    uint64_t size = 0;
    bool isManaged = false;
    std::string initializer; ///< the kernel that gives it its first value; none for zeros
  };

  uint32_t format = currentFormat;
  std::string kind;
  uint32_t architecture = 0; ///< as 80 for `sm_80`
  std::vector<std::string> options;
  std::vector<Kernel> kernels;
  std::vector<Variable> variables;
  std::string bitcode;
};

namespace encoding {
UNPOINT_RECORD(CudaImage::Kernel, name, symbol, sharedBytes, mostThreads);
UNPOINT_RECORD(CudaImage::Variable, name, symbol, size, isManaged, initializer);
UNPOINT_RECORD(CudaImage, format, kind, architecture, options, kernels, variables, bitcode);
} // namespace encoding

} // namespace unpoint
