// Runs the invocations of a grid on one thread, a workgroup at a time. Each has a stack of its own, and takes turns
// with the others at barriers.
#pragma once

#include "unpoint/runtime.h"

namespace unpoint::cpu {

/// Of the invocation that is running. The kernel reads them from here.
struct Ids {
  Size3 global, local, group, groupCount;
};
extern Ids ids;
/// The kernel writes a trap's values here, before it calls `stop`.
extern StatusRecord status;

// What the kernel calls.
void barrier();
/// Before a read that may be part of a wait for another invocation.
void pause();
[[noreturn]] void stop(uint32_t site);

/// Each invocation gets its own copy of `privateVariables`, as they are now. Ends at the first trap.
void runGrid(void (*kernel)(), const Size3 &groups, const Size3 &workgroupSize,
             std::span<const std::span<uint8_t>> privateVariables);

} // namespace unpoint::cpu
