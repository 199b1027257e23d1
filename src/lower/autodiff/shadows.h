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

  /// The same for the float that an access lies in, where floats lie at multiples of their size.
  Place placeAround(const Touch &touch, llvm::ArrayRef<const Region *> regions, llvm::Type *type,
                    llvm::IRBuilderBase &builder);

  /// Has the invocations of a group clear its shadows together, before anything else. This adds blocks.
  void clearWorkgroupShadows(Emitter &emitter) const;

private:
  llvm::Value *shadowOf(const Region &region);
  /// Gives the place its pointer and its condition. `distanceIn` says how far it lies from the access.
  Place locate(Place place, const Touch &touch, llvm::ArrayRef<const Region *> regions,
               llvm::function_ref<llvm::Value *(const Region &)> distanceIn, llvm::IRBuilderBase &builder);

  const Kernel &kernel;
  llvm::MapVector<const Region *, llvm::Value *> shadows;
};

/// In bytes, as a word.
llvm::Value *offsetInto(llvm::Value *pointer, const Region &region, llvm::IRBuilderBase &builder);
llvm::Value *pointsInto(llvm::Value *pointer, const Region &region, llvm::IRBuilderBase &builder);

} // namespace unpoint::lower::autodiff
