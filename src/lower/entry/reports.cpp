#include "lower/entry/reports.h"

#include "lower/prints/mark_prints.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace unpoint::lower {

std::optional<SourcePosition> findReport(const ir::GlobalSet &code) {
  for (const GlobalValue *global : code) {
    if (!isa<Function>(global)) continue;
    for (const Instruction &instruction : instructions(cast<Function>(*global))) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      const StringRef name = call && call->getDebugLoc() ? call->getCalledOperand()->getName() : "";
      if ((name.starts_with(printMarkerPrefix) || is_contained({"abort", "exit"}, name)) &&
          !ir::isLibraryFile(call->getDebugLoc()->getFilename()))
        return ir::positionOf(call->getDebugLoc());
    }
  }
  return std::nullopt;
}

} // namespace unpoint::lower
