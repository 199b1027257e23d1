#include "lower/prints/reports.h"

#include "lower/prints/mark_prints.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral stops[] = {"abort", "exit", "_exit", "_Exit", "quick_exit", "llvm.trap"};

/// For what is not the user's, such as `puts` or `std::cout`.
bool prints(const GlobalValue &global) {
  const auto *function = dyn_cast<Function>(&global);
  if (function && any_of(instructions(*function), isInUsersCode)) return false;
  ir::GlobalSet reached;
  ir::addReachable(global, reached);
  return any_of(reached, [](const GlobalValue *it) { return it->getName().starts_with(printMarkerPrefix); });
}

} // namespace

bool isInUsersCode(const Instruction &instruction) {
  return instruction.getDebugLoc() && !ir::isLibraryFile(instruction.getDebugLoc()->getFilename());
}

std::optional<SourcePosition> findReport(const ir::GlobalSet &code) {
  SmallPtrSet<const GlobalValue *, 16> judged;
  const auto reports = [&](const Value *operand) {
    const auto *global = dyn_cast<GlobalValue>(operand->stripInBoundsConstantOffsets());
    return global && judged.insert(global).second && (is_contained(stops, global->getName()) || prints(*global));
  };
  for (const GlobalValue *global : code) {
    if (!isa<Function>(global)) continue;
    for (const Instruction &instruction : instructions(cast<Function>(*global)))
      if (isa<CallInst>(instruction) && isInUsersCode(instruction) && any_of(instruction.operand_values(), reports))
        return ir::positionOf(instruction.getDebugLoc());
  }
  return std::nullopt;
}

} // namespace unpoint::lower
