#pragma once

#include "lower/autodiff/emitter.h"
#include "lower/autodiff/kernel.h"

namespace unpoint::lower::autodiff {

/// A region's shadow has its layout, and holds a derivative wherever the region holds a float. That of a buffer is an
/// argument. Those of private and workgroup memory are made on first use.
class Shadows {
public:
  explicit Shadows(const Kernel &kernel) : kernel(kernel) {}

  /// The place that lies `byte` bytes into an access. It exists where the access reaches one of `regions`.
  Place placeOf(const Touch &touch, llvm::ArrayRef<const Region *> regions, unsigned byte, llvm::Type *type,
                llvm::IRBuilderBase &builder);

  /// Has the invocations of a group clear its shadows together, before anything else. This adds blocks.
  void clearWorkgroupShadows(Emitter &emitter) const;

private:
  llvm::Value *shadowOf(const Region &region);

  const Kernel &kernel;
  llvm::MapVector<const Region *, llvm::Value *> shadows;
};

llvm::Value *pointsInto(llvm::Value *pointer, const Region &region, llvm::IRBuilderBase &builder);

} // namespace unpoint::lower::autodiff
