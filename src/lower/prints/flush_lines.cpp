#include "lower/prints/flush_lines.h"

#include "lower/prints/mark_prints.h"
#include "lower/prints/stream_formats.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace unpoint::lower {

bool flushLines(Module &module, Context &context) {
  Function *flush = module.getFunction("__unpoint_flush_line");
  if (!flush) return false;
  Function &entry = ir::entryOf(module);
  ir::GlobalSet reached;
  ir::addReachable(entry, reached);
  if (!reached.contains(flush)) return false;
  warnOfFormats(module, reached, context.diagnostics);

  for (CallInst *call : ir::instructionsOf<CallInst>(module))
    if (call->getCalledOperand()->getName().starts_with(printMarkerPrefix) && call->getFunction() != flush)
      IRBuilder<>(call).CreateCall(flush);
  for (BasicBlock &block : entry)
    if (isa<ReturnInst>(block.getTerminator())) IRBuilder<>(block.getTerminator()).CreateCall(flush);
  return true;
}

} // namespace unpoint::lower
