#pragma once

#include "lower/autodiff/emitter.h"
#include "lower/autodiff/kernel.h"

#include <map>

namespace unpoint::lower::autodiff {

/// Holds back atomic additions to gradients, to send them in an order that keeps invocations apart.
///
/// Neighbours often read one row of a tile, or of the weights. If all then add to its first element at once, all but
/// one must try again. So each invocation starts at another element of the row.
class SharedAdds {
public:
  SharedAdds(const Kernel &kernel, Emitter &emitter) : kernel(kernel), emitter(emitter) {}

  /// `place` lies `byte` bytes into the shadow of what `touch` read, and always exists.
  void add(const Touch &touch, unsigned byte, const Place &place, llvm::Value *value);
  /// Must come before anything else touches a shared shadow, and before the block ends.
  void flush();

private:
  struct Addition {
    Place place;
    llvm::Value *value;
  };
  /// What addresses have in common that differ only by constants.
  struct Row {
    llvm::SmallVector<std::pair<llvm::Value *, int64_t>> terms;
    llvm::Type *type;
    std::map<int64_t, Addition> additions; ///< by that constant
  };

  void send(llvm::ArrayRef<Addition> run, int64_t stride);

  const Kernel &kernel;
  Emitter &emitter;
  std::vector<Row> rows;
  unsigned held = 0;
};

} // namespace unpoint::lower::autodiff
