#pragma once

#include "abi/cpu_protocol.h"

namespace unpoint::checks {

/// Runs a kernel in `unpoint-cpu`, where a crash costs only that process. `forCpu` is from `compileForCpu`, and
/// `forDevice` is the same kernel as the device runs it. A time limit of zero is none.
protocol::CpuReply runOnCpu(const Result &forCpu, const EntryPoint &forDevice, const Launch &launch,
                            std::chrono::seconds timeLimit);

} // namespace unpoint::checks
