// How a host calls a compiled entry point. The reflection JSON is this, written out.
#pragma once

#include "unpoint/layout.h"

namespace unpoint {

struct EntryPoint : Signature, Layout {
  // Of what both have, the host needs what was compiled.
  using Layout::inputs, Layout::outputs, Layout::subgroupSize;
};

} // namespace unpoint
