#include "lower/calls/recursion.h"

#include "lower/calls/state_machine.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/CallGraph.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using Cycle = SmallVector<Function *>;

std::vector<Cycle> findCycles(Module &module) {
  std::vector<Cycle> cycles;
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component)
    if (component.hasCycle() && component->front()->getFunction())
      cycles.push_back(map_to_vector(*component, [](const CallGraphNode *node) { return node->getFunction(); }));
  return cycles;
}

} // namespace

bool removeRecursion(Module &module, Context &context) {
  const std::vector<Cycle> cycles = findCycles(module);
  for (const Cycle &cycle : cycles) joinInOneLoop(cycle, std::max(context.options.maxRecursion, 1U));
  return !cycles.empty();
}

} // namespace unpoint::lower
