#include "structure/structure.h"

#include "ir/reachable.h"
#include "shader/walk.h"
#include "structure/structurer.h"

#include <set>

namespace unpoint::structure {
namespace {

using namespace shader;

/// A body that ends in an endless loop, or in a statement all of whose arms return, must still end in a `return`.
void endWithReturn(Builder &builder) {
  const TypeId result = builder.function.result;
  if (!result || endsInJump(builder.function, builder.block)) return;
  const Type type = builder.module[result];
  std::vector<ValueId> zeros;
  zeros.reserve(type.members.size());
  for (const Member &member : type.members) zeros.push_back(builder.constant(builder.module[member.type].scalar, 0));
  builder.add(Op::Return, {},
              {zeros.empty() ? builder.constant(type.scalar, 0) : builder.add(Op::Construct, result, zeros)});
}

FunctionId addFunction(llvm::Function &source, Symbols &symbols) {
  Module &module = symbols.module;
  const FunctionId id =
      module.functions.add({.name = sourceName(source), .result = symbols.typeOf(source.getReturnType())});
  Function &function = module.functions[id];
  function.body = function.blocks.add({});
  Builder builder(module, function, function.body);
  structureBody(source, symbols, builder);
  endWithReturn(builder);
  return id;
}

bool isSynchronization(Op op) {
  return op == Op::Fence || op == Op::SubgroupBarrier || infoOf(op).effect == Effect::Synchronizes;
}

/// The variables that only the last part of an entry point names, after all its barriers, fences and calls.
std::set<VariableId> usedOnlyAtEnd(const Module &module, FunctionId root) {
  std::set<VariableId> late;
  std::set<VariableId> early;
  for (const FunctionId id : reachableFunctions(module, root)) {
    const Function &function = module.functions[id];
    for (const ValueId statement : function.blocks[function.body].instructions) {
      bool isEarly = id != root;
      const auto visit = [&](ValueId value) {
        const Instruction &instruction = function.values[value];
        isEarly |= instruction.op == Op::Call || isSynchronization(instruction.op);
        if (instruction.variable && instruction.op != Op::ArrayLength && !early.contains(instruction.variable))
          late.insert(instruction.variable);
      };
      visit(statement);
      for (const BlockId nested : function.values[statement].blocks) forEachInstruction(function, nested, visit);
      if (isEarly) early.merge(late);
    }
  }
  return late;
}

/// Declares each buffer with no more access than the entry point needs, and tells the layout.
void settleBufferAccess(Module &module, FunctionId root, EntryPoint &entry) {
  struct Use {
    bool loads = false, writes = false, isAtomic = false;
  };
  std::map<VariableId, Use> buffers;
  bool synchronizes = false;
  for (const FunctionId id : reachableFunctions(module, root)) {
    forEachInstruction(module.functions[id], [&](ValueId value) {
      const Instruction &instruction = module.functions[id].values[value];
      synchronizes |= isSynchronization(instruction.op);
      if (!instruction.variable || module.variables[instruction.variable].space != Space::Storage) return;
      Use &use = buffers[instruction.variable];
      use.loads |= instruction.op == Op::Load;
      use.writes |= writesVariable(instruction.op);
      use.isAtomic |= isAtomic(instruction.op) && instruction.op != Op::StorePart;
    });
  }
  const std::set<VariableId> usedLate = usedOnlyAtEnd(module, root);
  for (const auto &[id, use] : buffers) {
    Variable &buffer = module.variables[id];
    buffer.access = use.writes || use.isAtomic ? Access::ReadWrite : Access::Read;
    // A barrier orders two writes as well, so a buffer may need it although nothing loads from it.
    const bool isOrdered = synchronizes && buffer.access == Access::ReadWrite && !usedLate.contains(id);
    buffer.coherent = isOrdered || (use.loads && use.isAtomic);
    // One that is only measured may still be written through the table of addresses.
    if (buffer.access == Access::Read) continue;
    for (Placement &placement : entry.placements)
      if (auto *bound = std::get_if<BufferPlacement>(&placement.form); bound && placement.binding == buffer.binding)
        bound->access = Access::ReadWrite;
  }
}

} // namespace

void addEntry(llvm::Module &lowered, EntryPoint &entry, const LanguageTraits &language, shader::Module &shaders) {
  Symbols symbols(shaders, entry, language);
  for (llvm::Function *function : ir::calleesFirst(lowered)) {
    const FunctionId id = addFunction(*function, symbols);
    symbols.functions[function] = id;
  }
  const FunctionId root = symbols.functions.lookup(&ir::entryOf(lowered));
  if (!entry.name.empty()) shaders.functions[root].name = entry.name;
  shaders.entries.push_back({root, entry.stage, entry.workgroupSize, entry.inputs, entry.outputs, entry.testsDepthEarly,
                             entry.deviceSubgroupSize});
  settleBufferAccess(shaders, root, entry);
}

} // namespace unpoint::structure
