#pragma once

#include "abi/parameters.h"
#include "runtime/value.h"

namespace unpoint::runtime {

/// What a kernel is bound to. One that keeps addresses needs offsets that count from the start of each allocation.
enum class Reach : uint8_t { Views, Allocations };

/// The options of `unpoint compile` that fit a kernel to one launch. Throws a `RunError` if a value is of the wrong
/// kind.
std::vector<std::string> specialize(const Signature &signature, std::span<const Value> values, const Grid &grid,
                                    const std::optional<Size3> &workgroupSize, Reach reach,
                                    const device::Adapter &adapter);

} // namespace unpoint::runtime
