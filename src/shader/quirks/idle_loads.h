#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// After all lanes have left a loop, lavapipe still runs the rest of its body. An address that they would share is then
/// read from its table as null, and followed. Guarantees that no load in a loop, or in a function that one may call,
/// has a slot of the table that a driver can prove uniform.
void spreadAddressesOverLanes(Module &module, Entry &entry);

} // namespace unpoint::shader
