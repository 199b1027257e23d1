#pragma once

#include "device/buffer.h"
#include "device/image.h"

#include <variant>

namespace unpoint::runtime {

struct Null {};
struct WorkgroupBytes {
  uint32_t count;
};
struct SamplerModes {
  std::string text; ///< as `--sampler` takes them
  SamplerState state;
};

/// What a launch gives one argument.
using Value =
    std::variant<Null, Bytes, device::BufferView, std::shared_ptr<device::Image>, SamplerModes, WorkgroupBytes>;

/// Throws a `RunError` if the value is not of the argument's kind.
void checkKind(const Argument &argument, const Value &value);

} // namespace unpoint::runtime
