#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// One barrier orders an access of a buffer or texture before all that follow, so the next need only order workgroup
/// memory, unless there is another such access in between.
///
/// Needs barriers that all invocations reach together. Guarantees: on every way from an access of a coherent variable,
/// or from a fence, the first barrier is still a whole one.
void narrowBarriers(Module &module, Entry &entry);

} // namespace unpoint::shader
