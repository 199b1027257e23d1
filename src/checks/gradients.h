// `run --check-gradients`.
#pragma once

#include "checks/report.h"
#include "formats/array.h"

namespace unpoint::checks {

struct CompiledKernel {
  std::string_view code;
  const EntryPoint &entry;
};

/// Compares what `derived` leaves in the shadows that `original` lacks with finite differences of `original`, and the
/// outputs of the two. `launch` and `types` are those of `derived`, before it has run.
Report checkGradients(const Device &device, const CompiledKernel &original, const CompiledKernel &derived,
                      Derivative::Mode mode, const Launch &launch,
                      std::span<const std::optional<formats::ArrayType>> types);

} // namespace unpoint::checks
