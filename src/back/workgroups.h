#pragma once

#include "back/back.h"

namespace unpoint::back {

/// Each variable is rounded up to a multiple of `granule`.
uint64_t workgroupBytesOf(const shader::Module &module, const shader::Entry &entry, uint64_t granule);

/// Reports each workgroup that is larger than the target allows on any device.
void checkWorkgroups(Job &job);

} // namespace unpoint::back
