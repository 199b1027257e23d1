#include "structure/structure.h"

#include "ir/reachable.h"
#include "shader/scopes.h"
#include "shader/walk.h"
#include "structure/structurer.h"

namespace unpoint::structure {
namespace {

using namespace shader;

/// A body that ends in an endless loop, or in a statement all of whose arms return, must still end in a `return`.
void endWithReturn(Builder &builder) {
  const TypeId result = builder.function.result;
  if (!result || endsInJump(builder.function, builder.block)) return;
  const Type type = builder.module[result];
  std::vector<ValueId> zeros;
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
  spillEscapingValues(module, function);
  return id;
}

/// Declares each buffer with no more access than the entry point needs, and tells the interface.
void settleBufferAccess(Module &module, FunctionId root, EntryPoint &entry) {
  struct Use {
    bool loads = false, writes = false, isAtomic = false;
  };
  std::map<VariableId, Use> buffers;
  bool synchronizes = false;
  for (const FunctionId id : reachableFunctions(module, root)) {
    forEachInstruction(module.functions[id], [&](ValueId value) {
      const Instruction &instruction = module.functions[id].values[value];
      synchronizes |= instruction.op == Op::Fence || infoOf(instruction.op).effect == Effect::Synchronizes;
      if (!instruction.variable || module.variables[instruction.variable].space != Space::Storage) return;
      Use &use = buffers[instruction.variable];
      use.loads |= instruction.op == Op::Load;
      use.writes |= instruction.op == Op::Store;
      use.isAtomic |= isAtomic(instruction.op);
    });
  }
  for (const auto &[id, use] : buffers) {
    Variable &buffer = module.variables[id];
    buffer.access = use.writes || use.isAtomic ? Access::ReadWrite : Access::Read;
    buffer.coherent = use.loads && (use.isAtomic || (use.writes && synchronizes));
    for (Argument &argument : entry.arguments)
      if (argument.binding == buffer.binding) argument.access = buffer.access;
  }
}

} // namespace

void addEntry(llvm::Module &lowered, EntryPoint &entry, shader::Module &shaders) {
  Symbols symbols(shaders, entry);
  for (llvm::Function *function : ir::calleesFirst(lowered)) {
    const FunctionId id = addFunction(*function, symbols);
    symbols.functions[function] = id;
  }
  const FunctionId root = symbols.functions.lookup(&ir::entryOf(lowered));
  if (!entry.name.empty()) shaders.functions[root].name = entry.name;
  shaders.entries.push_back({root, entry.stage, entry.workgroupSize});
  settleBufferAccess(shaders, root, entry);
}

} // namespace unpoint::structure
