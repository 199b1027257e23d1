// unpoint-nvcc and unpoint-hipcc: build a program whose kernels are compiled for the device when it runs.
#pragma once

#include "unpoint/diagnostic.h"

#include <optional>
#include <span>

namespace unpoint::nvcc {

/// `words` is the command line without the program's name. Messages go to standard error.
Status run(std::span<const char *const> words);

/// 70 for `sm_70` or `compute_70`.
std::optional<uint32_t> architectureNamed(std::string_view name);
/// The source flag that gives `__CUDA_ARCH__` its value.
std::string flagForArchitecture(uint32_t architecture);

} // namespace unpoint::nvcc
