// A unit as bytes, which only this build can read.
#pragma once

#include "front/unit.h"

namespace unpoint::front {

/// Its module, candidates and dialect. None if LLVM would not read the module back, as happens past some limits.
std::optional<std::string> store(const Unit &unit);
Unit restore(std::string_view bytes, llvm::LLVMContext &context);

} // namespace unpoint::front
