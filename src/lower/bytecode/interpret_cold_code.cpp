#include "lower/bytecode/interpret_cold_code.h"

#include "core/text.h"
#include "ir/calls.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/bytecode/allocate_slots.h"
#include "lower/bytecode/assemble.h"
#include "lower/bytecode/encode.h"
#include "lower/bytecode/hot_code.h"
#include "lower/bytecode/interpreter.h"
#include "lower/bytecode/outline_loop.h"
#include "lower/bytecode/words.h"
#include "lower/growth/inlined_size.h"
#include "lower/optimize.h"
#include "lower/resources.h"
#include "lower/sync/scheduler.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using namespace bytecode;
using Functions = SetVector<Function *>;

/// Beyond so many branches, the guess at what is hot is worth little.
constexpr uint64_t mostHotBranches = 600;

/// Those that must run as they are, and call the interpreter.
Functions findHosts(Module &module) {
  const auto isHost = [](Function *function) { return !isInterpretable(*function); };
  return ir::withCallers(filter_to_vector(ir::calleesFirst(module), isHost));
}

/// The interpreter, and a loop that has been moved, must reach them too.
void moveLocalsToModule(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *local = dyn_cast<AllocaInst>(&instruction);
    if (!local) continue;
    Type *type = local->getAllocatedType();
    local->replaceAllUsesWith(new GlobalVariable(*function.getParent(), type, false, GlobalValue::InternalLinkage,
                                                 UndefValue::get(type), local->getName().split('.').first));
    local->eraseFromParent();
  }
}

Functions definedCallees(Function &function) {
  Functions callees;
  for (Instruction &instruction : instructions(function))
    if (Function *callee = ir::definedCallee(instruction)) callees.insert(callee);
  return callees;
}

class ColdCode {
public:
  ColdCode(Module &module, Context &context, uint64_t budget)
      : module(module), context(context), builder(module.getContext()), hosts(findHosts(module)),
        hot(chooseHotCode(module, hosts, budget)) {
    const InlinedSizes branches = inlinedBranches(module);
    if (hosts.empty()) roots.insert(&ir::entryOf(module));
    for (Function *host : hosts)
      for (Function *callee : definedCallees(*host))
        if (!hosts.contains(callee) && branches.lookup(callee) > budget) roots.insert(callee);
  }

  /// Returns whether any code is now interpreted.
  bool run() {
    if (roots.empty()) return false;
    Program program = encode(prepareFunctions());
    allocateSlots(program);
    const std::optional<Image> image = assemble(program, countConstantWords(context));
    if (!image) return false;

    Type *type = ArrayType::get(builder.getInt32Ty(), std::max(image->registers, longerThanRegisters));
    registers =
        new GlobalVariable(module, type, false, GlobalValue::InternalLinkage, UndefValue::get(type), "registers");
    const StringRef code(reinterpret_cast<const char *>(image->code.data()), 4 * image->code.size());
    interpreter = addInterpreter(program.opcodes, *appendConstants(module, context, code), *registers);
    for (Function *root : roots) {
      const uint32_t routine = program.routineOf.at(root);
      replace(*root, *addStub(*root, image->starts[routine], image->frames[routine]));
    }
    tidy(module, context);
    demandScheduler(module);
    return true;
  }

private:
  /// Gives those that will be interpreted, callees first.
  std::vector<Function *> prepareFunctions() {
    DenseMap<Function *, SmallVector<BasicBlock *>> hotLoops;
    for (BasicBlock *header : hot.loops) hotLoops[header->getParent()].push_back(header);
    Functions cold = roots;
    for (size_t next = 0; next < cold.size(); ++next) {
      Function &function = *cold[next];
      moveLocalsToModule(function);
      for (BasicBlock *header : hotLoops.lookup(&function))
        if (Function *loop = outlineLoop(*header)) hot.functions.insert(loop);
      // A switch of the bytecode has at least one case.
      for (BasicBlock &block : function)
        if (isa<SwitchInst>(block.getTerminator())) ConstantFoldTerminator(&block);
      for (Function *callee : definedCallees(function))
        if (!hot.functions.contains(callee)) cold.insert(callee);
    }
    std::vector<Function *> ordered = ir::calleesFirst(module);
    erase_if(ordered, [&](Function *function) { return !cold.contains(function); });
    return ordered;
  }

  /// A function of the same type, which runs the routine.
  Function *addStub(const Function &root, uint32_t start, uint32_t frame) {
    Function *stub = Function::Create(root.getFunctionType(), root.getLinkage(), root.getName(), module);
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", stub));
    Words words = {builder.getInt32(haltAddress)};
    for (llvm::Argument &parameter : stub->args()) words.append(toWords(builder, &parameter));
    uint32_t next = frame + returnSlot;
    for (Value *word : words)
      ir::callOperation(builder, Op::Store, builder.getVoidTy(), {registers, builder.getInt32(next++), word});
    builder.CreateCall(interpreter, builder.getInt32(start));
    words.resize(wordsIn(root.getReturnType()));
    for (Value *&word : words)
      word = ir::callOperation(builder, Op::Load, builder.getInt32Ty(), {registers, builder.getInt32(next++)});
    ArrayRef<Value *> unread = words;
    if (root.getReturnType()->isVoidTy())
      builder.CreateRetVoid();
    else
      builder.CreateRet(fromWords(builder, root.getReturnType(), unread));
    return stub;
  }

  /// Hot code that calls the root keeps it, or the interpreter would call itself.
  void replace(Function &root, Function &stub) {
    root.replaceUsesWithIf(
        &stub, [&](const Use &use) { return hosts.contains(cast<Instruction>(use.getUser())->getFunction()); });
    root.setLinkage(GlobalValue::InternalLinkage);
    stub.takeName(&root);
  }

  Module &module;
  Context &context;
  IRBuilder<> builder;
  Functions hosts;
  HotCode hot;
  Functions roots; ///< where the interpreter is entered
  GlobalVariable *registers = nullptr;
  Function *interpreter = nullptr;
};

} // namespace

bool interpretColdCode(Module &module, Context &context) {
  const uint64_t branches = branchesForDriver(module);
  const uint64_t limit = context.maxBranches();
  if (branches <= limit || !mayRunOutOfStep(module, context)) return false;
  if (ColdCode(module, context, std::min(limit / 2, mostHotBranches)).run())
    context.diagnostics.warning(context.signature.position,
                                concat("with ", branches, " branches, '", context.signature.name,
                                       "' would take a driver long to compile, so most of it is interpreted, which "
                                       "runs slower; --max-branches sets the limit, now ",
                                       limit));
  return true;
}

} // namespace unpoint::lower
