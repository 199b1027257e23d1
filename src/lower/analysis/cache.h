#pragma once

#include <llvm/IR/Module.h>

#include <memory>

namespace unpoint::lower {

class PointsTo;

/// The analyses of the whole module that passes share. Each is made when first asked for, and kept until the module
/// changes. The pipeline sees to that between passes; a pass that asks after a change of its own invalidates first.
class AnalysisCache {
public:
  /// If it `verifies`, asking for an analysis that has gone stale is an internal error.
  explicit AnalysisCache(bool verifies);
  ~AnalysisCache();

  /// The result lives until `invalidate`, so a pass may go on using it while it rewrites the module.
  const PointsTo &pointsTo(llvm::Module &module);

  void invalidate();

private:
  bool verifies;
  uint64_t moduleHash = 0; ///< when the analysis was made, if it `verifies`
  std::unique_ptr<PointsTo> cachedPointsTo;
};

} // namespace unpoint::lower
