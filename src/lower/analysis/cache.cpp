#include "lower/analysis/cache.h"

#include "core/diagnostics.h"
#include "lower/analysis/points_to.h"

#include <llvm/IR/StructuralHash.h>

namespace unpoint::lower {

AnalysisCache::AnalysisCache(bool verifies) : verifies(verifies) {}
AnalysisCache::~AnalysisCache() = default;

const PointsTo &AnalysisCache::pointsTo(llvm::Module &module) {
  const uint64_t hash = verifies ? llvm::StructuralHash(module, /*DetailedHash=*/true) : 0;
  if (!cachedPointsTo) {
    cachedPointsTo = std::make_unique<PointsTo>(module);
    moduleHash = hash;
  }
  if (hash != moduleHash) internalError("the module has changed since its points-to analysis was made");
  return *cachedPointsTo;
}

void AnalysisCache::invalidate() { cachedPointsTo.reset(); }

} // namespace unpoint::lower
