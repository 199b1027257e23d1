// Expansions that floats and integers share. Each is built from functions of a site and two values.
#pragma once

#include "front/air/intrinsics.h"

namespace unpoint::front::air {

template <auto combine> llvm::Value *ofAll(Site &site) {
  llvm::Value *result = site[0];
  for (llvm::Value *operand : llvm::drop_begin(site.operands)) result = combine(site, result, operand);
  return result;
}

template <auto least, auto greatest> llvm::Value *median(Site &site) {
  llvm::Value *low = least(site, site[0], site[1]);
  return greatest(site, low, least(site, greatest(site, site[0], site[1]), site[2]));
}

template <auto least, auto greatest> llvm::Value *clamp(Site &site) {
  return least(site, greatest(site, site[0], site[1]), site[2]);
}

} // namespace unpoint::front::air
