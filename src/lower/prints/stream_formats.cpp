#include "lower/prints/stream_formats.h"

#include "lower/prints/reports.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// The manipulators and members that change a stream's format for good.
bool setsFormat(const Value *operand) {
  static const Regex setters(
      "^std::((ios_base|basic_ios<.*>)::(setf|unsetf|flags|precision|fill)\\([^)]|[a-z]+\\(std::ios_base&\\)|"
      "(setprecision|setbase|(re)?setiosflags)\\(|_Setfill<.*setfill<)");
  return isa<Function>(operand) && setters.match(demangle(operand->getName()));
}

} // namespace

void warnOfFormats(Module &module, const ir::GlobalSet &reached, Diagnostics &diagnostics) {
  const auto orders = [&](StringRef name) { return reached.contains(module.getFunction(name)); };
  if (!orders("unpoint_barrier") && !orders("pthread_mutex_lock")) return;
  for (const CallInst *call : ir::instructionsOf<CallInst>(module))
    if (reached.contains(call->getFunction()) && isInUsersCode(*call) && any_of(call->operand_values(), setsFormat))
      return diagnostics.warning(
          ir::positionOf(call->getDebugLoc()),
          "each invocation has its own std::cout, so no other sees a format that this sets there");
}

} // namespace unpoint::lower
