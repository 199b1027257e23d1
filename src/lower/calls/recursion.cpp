#include "lower/calls/recursion.h"

#include "ir/calls.h"
#include "lower/calls/state_machine.h"

namespace unpoint::lower {

bool removeRecursion(llvm::Module &module, Context &context) {
  const std::vector<ir::RecursiveCycle> cycles = ir::recursiveCycles(module);
  for (const ir::RecursiveCycle &cycle : cycles) joinInOneLoop(cycle, std::max(context.options.maxRecursion, 1U));
  return !cycles.empty();
}

} // namespace unpoint::lower
