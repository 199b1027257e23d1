// `run --check-gradients`.
#pragma once

#include "cli/kernel_arguments.h"

namespace unpoint::cli {

struct CompiledKernel {
  std::string_view code;
  const EntryPoint &entry;
};

struct GradientReport {
  std::string text;
  std::string fault; ///< empty if the check passed
};

/// Compares what `derived` leaves in the shadows that `original` lacks with finite differences of `original`, and the
/// outputs of the two. `launch` and `types` are those of `derived`, before it has run.
GradientReport checkGradients(const Device &device, const CompiledKernel &original, const CompiledKernel &derived,
                              Derivative::Mode mode, const Launch &launch,
                              std::span<const std::optional<formats::ArrayType>> types);

} // namespace unpoint::cli
