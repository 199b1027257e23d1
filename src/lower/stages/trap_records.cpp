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

bool trapsWithMessage(const CallInst *call) {
  const std::optional<std::string> message = ir::trapMessageAt(*call);
  return message && *message != ir::silentStop;
}

} // namespace

bool recordsTraps(Module &module, const Context &context) {
  const Stage stage = context.signature.stage;
  if (!context.options.recordTraps || !abilitiesOf(stage).writesResources || !context.target.hasWritableResources)
    return false;
  const std::vector<CallInst *> calls = ir::instructionsOf<CallInst>(module);
  if (abilitiesOf(stage).writesRenderTargets && !context.target.isDeviceAtHand &&
      none_of(calls, [](const CallInst *call) { return writesResource(*call) || trapsAtLimit(call); }))
    return false;
  return any_of(calls, trapsWithMessage);
}

void warnOfUnrecordedTraps(Module &module, Context &context) {
  if (!context.options.recordTraps) return;
  std::map<std::string, SourcePosition> limits;
  std::optional<SourcePosition> first;
  for (const CallInst *call : ir::instructionsOf<CallInst>(module)) {
    if (!trapsWithMessage(call)) continue;
    SourcePosition position = ir::userPositionOf(*call);
    if (!position.line || ir::isLibraryFile(position.file)) position = context.signature.position;
    if (trapsAtLimit(call))
      limits.try_emplace(*ir::trapMessageAt(*call), position);
    else if (!first || position < *first)
      first = position;
  }
  const bool discards = abilitiesOf(context.signature.stage).discards;
  for (const auto &[message, position] : limits)
    context.diagnostics.warning(position, concat(stageThatCannotWrite(context), " cannot report a trap, and ",
                                                 discards ? "discards" : "gives zeros", " if ", message));
  if (!first) return;
  context.diagnostics.warning(*first, concat("this may trap, and then ",
                                             abilitiesOf(context.signature.stage).writesRenderTargets
                                                 ? "the fragment is discarded"
                                                 : "the vertex's outputs are zeros",
                                             " with no report; --traps=ignore accepts that"));
}

} // namespace unpoint::lower
