// `run --compare`.
#pragma once

#include "checks/report.h"
#include "formats/array.h"

namespace unpoint::checks {

/// Compares the buffers that two runs left, number by number, and leaves out padding. Integers must be equal. Floats
/// may differ by `tolerance` times the CPU's number, or times the median of the distinct sizes of its like in the
/// buffer if that is larger. `types` tell the numbers where the source does not.
Report compareBuffers(const EntryPoint &entry, std::span<const Bytes> onDevice, std::span<const Bytes> onCpu,
                      std::span<const std::optional<formats::ArrayType>> types, double tolerance);

} // namespace unpoint::checks
