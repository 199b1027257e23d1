#pragma once

#include "front/unit.h"

namespace unpoint::front::air {

/// Unlike other front ends, this one needs the specialization: constants decide which arguments exist.
struct Request {
  const Options &options;
  llvm::LLVMContext &context;
  Diagnostics &diagnostics;
};

} // namespace unpoint::front::air
