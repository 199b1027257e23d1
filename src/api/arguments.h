#pragma once

#include "runtime/value.h"
#include "unpoint/device.h"

namespace unpoint::api {

/// One value for each parameter, in their order. Throws a `RunError` if the arguments do not suit the signature.
std::vector<runtime::Value> valuesFor(const Signature &signature, std::span<const UnpointArgument> arguments);

} // namespace unpoint::api
