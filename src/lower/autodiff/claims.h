#pragma once

#include "lower/autodiff/emitter.h"
#include "lower/autodiff/kernel.h"

namespace unpoint::lower::autodiff {

/// A bit for each float of an output, set by the first invocation of the dispatch that claims that float's seed.
/// The bits follow the record in the status buffer, which the host zeroes before each dispatch.
class Claims {
public:
  Claims(const Kernel &kernel, Emitter &emitter) : kernel(kernel), emitter(emitter) {}

  /// The number of the bit for the float that lies `offset` bytes into an output whose smallest floats have
  /// `floatSize` bytes. Traps if the output is too long, unless `exists` is false.
  llvm::Value *bitFor(const Region &output, unsigned floatSize, llvm::Value *offset, llvm::Value *exists);

private:
  uint32_t reserve(uint32_t bits);

  const Kernel &kernel;
  Emitter &emitter;
  llvm::DenseMap<const Region *, uint32_t> firstBits;
};

/// Sets that bit, unless `exists` is false, and gives whether it was set before.
llvm::Value *claim(const Kernel &kernel, Emitter &emitter, llvm::Value *bit, llvm::Value *exists);

} // namespace unpoint::lower::autodiff
