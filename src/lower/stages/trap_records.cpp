#include "lower/stages/trap_records.h"

#include "core/stages.h"
#include "ir/markers.h"
#include "ir/reachable.h"
#include "ir/source.h"
#include "lower/stages/restrictions.h"

#include <map>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// Such a trap stops a correct program. Its message names the option that raises the limit.
bool trapsAtLimit(const CallInst *call) {
  return StringRef(ir::trapMessageAt(*call).value_or("")).contains("; raise --");
}

} // namespace

bool recordsTraps(Module &module, const Context &context) {
  const Stage stage = context.signature.stage;
  if (!context.options.recordTraps || !abilitiesOf(stage).writesResources) return false;
  const std::vector<CallInst *> calls = ir::instructionsOf<CallInst>(module);
  if (abilitiesOf(stage).writesRenderTargets &&
      none_of(calls, [](const CallInst *call) { return writesResource(*call) || trapsAtLimit(call); }))
    return false;
  return any_of(calls, [](const CallInst *call) {
    const std::optional<std::string> message = ir::trapMessageAt(*call);
    return message && *message != ir::silentStop;
  });
}

void warnOfUnrecordedLimits(Module &module, Context &context) {
  if (!context.options.recordTraps || abilitiesOf(context.signature.stage).writesResources) return;
  std::map<std::string, SourcePosition> limits;
  for (const CallInst *call : ir::instructionsOf<CallInst>(module))
    if (trapsAtLimit(call)) limits.try_emplace(*ir::trapMessageAt(*call), ir::userPositionOf(*call));
  for (const auto &[message, position] : limits)
    context.diagnostics.warning(position.line ? position : context.signature.position,
                                concat("a vertex stage cannot report a trap, and gives zeros if ", message));
}

} // namespace unpoint::lower
