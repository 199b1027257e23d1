#include "front/rust/panics.h"

#include "front/rust/constants.h"
#include "front/rust/panic_message.h"
#include "ir/markers.h"
#include "ir/source.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace unpoint::front::rust {
namespace {

constexpr unsigned maxInlinedInstructions = 1000;
constexpr unsigned maxInlinedDepth = 12;

// The layout of `core::panic::Location`.
constexpr uint64_t fileOffset = 0, lineOffset = 16, columnOffset = 20;

SmallVector<CallBase *> callsOf(Function &function) {
  SmallVector<CallBase *> calls;
  for (const Use &use : function.uses())
    if (auto *call = dyn_cast<CallBase>(use.getUser()); call && call->isCallee(&use)) calls.push_back(call);
  return calls;
}

/// rustc builds pairs on a constant, where LLVM's simplifier does not look.
void takePairsApart(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (auto *part = dyn_cast<ExtractValueInst>(&instruction))
      if (Value *inserted = FindInsertedValue(part->getAggregateOperand(), part->getIndices()))
        part->replaceAllUsesWith(inserted);
}

void fold(Function &function) {
  for (bool changed = true; changed;) {
    changed = EliminateUnreachableBlocks(function);
    takePairsApart(function);
    for (BasicBlock &block : function) changed |= SimplifyInstructionsInBlock(&block);
    for (BasicBlock &block : function) changed |= ConstantFoldTerminator(&block);
  }
}

/// Turns stack slots into values and folds what is constant. Copies no instruction, and so no barrier.
void simplify(Function &function) {
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return TargetIRAnalysis(); });
  analyses.registerPass([] { return AssumptionAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  fold(function);
  SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
  fold(function);
}

/// A position in the library would hide the user's, which the line tables still know.
void moveToLocation(Instruction &trap, Value *location) {
  const ConstantReader reader(location, trap.getDataLayout());
  const std::optional<std::string> file = reader.text(fileOffset);
  const DILocation *own = trap.getDebugLoc();
  if (!own || !file || ir::isLibraryFile(*file)) return;
  LLVMContext &context = trap.getContext();
  auto *scope = DILexicalBlockFile::get(context, own->getScope(), DIFile::get(context, *file, ""), 0);
  trap.setDebugLoc(DILocation::get(context, reader.number(lineOffset, 4).value_or(0),
                                   reader.number(columnOffset, 4).value_or(0), scope, own->getInlinedAt()));
}

class PanicReplacer {
public:
  explicit PanicReplacer(Module &module) : module(module) {}

  void run() {
    findSinks();
    findRelays();
    // A relay that stays in use, through a pointer or beyond the budget, has its turn after all that copy it.
    for (Function &function : module)
      if (!relays.contains(&function) && !sinks.contains(&function)) replaceIn(function);
    for (Function *relay : relays)
      if (isUsedOutsideRelays(*relay)) replaceIn(*relay);
    for (Function *sink : sinks) makeTrap(*sink);
  }

private:
  void findSinks() {
    for (Function &handler : module) {
      if (!handler.getName().ends_with("rust_begin_unwind")) continue;
      for (CallBase *call : callsOf(handler)) sinks.insert(call->getFunction());
      if (!handler.isDeclaration()) handler.setLinkage(GlobalValue::InternalLinkage);
    }
    for (Function *sink : sinks) sink->deleteBody();
  }

  /// A relay passes on its caller's location, which comes last, or does nothing but panic.
  void findRelays() {
    SmallVector<Function *> pending(sinks.begin(), sinks.end());
    while (!pending.empty()) {
      for (CallBase *call : callsOf(*pending.pop_back_val())) {
        Function *caller = call->getFunction();
        const auto *last = call->arg_empty() ? nullptr : dyn_cast<llvm::Argument>(*std::prev(call->arg_end()));
        const bool passesLocation = last && last->getType()->isPointerTy() && last == std::prev(caller->arg_end());
        if ((passesLocation || caller->doesNotReturn()) && caller->hasLocalLinkage() &&
            caller->getInstructionCount() <= maxInlinedInstructions && relays.insert(caller))
          pending.push_back(caller);
      }
    }
  }

  bool isUsedOutsideRelays(Function &relay) {
    return relay.hasAddressTaken() || any_of(callsOf(relay), [&](CallBase *call) {
             return !relays.contains(call->getFunction()) || finished.contains(call->getFunction());
           });
  }

  bool buildsMessage(const Function &function) {
    if (!function.getName().contains("4core3fmt")) return false;
    const auto [known, isNew] = builders.try_emplace(&function);
    if (isNew) {
      const std::string name = demangle(function.getName());
      known->second = name.starts_with("<core::fmt::rt::Argument>::") || name.starts_with("<core::fmt::Arguments>::");
    }
    return known->second;
  }

  static void inlineCalls(Function &function, function_ref<bool(Function &)> accepts) {
    using Callers = SmallVector<const Function *, 4>;
    SmallVector<std::pair<CallBase *, Callers>> pending;
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction)) pending.emplace_back(call, Callers{&function});
    while (!pending.empty()) {
      auto [call, callers] = pending.pop_back_val();
      Function *callee = call->getCalledFunction();
      if (!callee || callee->isDeclaration() || callers.size() > maxInlinedDepth || !accepts(*callee)) continue;
      if (is_contained(callers, callee)) {
        // The same panic, on the way to its own message.
        if (callee->doesNotReturn() && isa<CallInst>(call) && call->use_empty()) {
          IRBuilder<> builder(call);
          ir::markTrap(builder, "panicked");
          call->eraseFromParent();
        }
        continue;
      }
      InlineFunctionInfo inlined;
      InlineFunction(*call, inlined);
      callers.push_back(callee);
      for (CallBase *inner : inlined.InlinedCallSites) pending.emplace_back(inner, callers);
    }
  }

  SmallVector<CallBase *> panicsIn(Function &function) const {
    SmallVector<CallBase *> panics;
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction); call && sinks.contains(call->getCalledFunction()))
        panics.push_back(call);
    return panics;
  }

  void replaceIn(Function &function) {
    finished.insert(&function);
    inlineCalls(function, [&](Function &callee) { return relays.contains(&callee); });
    if (panicsIn(function).empty()) return;
    inlineCalls(function, [&](Function &callee) { return buildsMessage(callee); });
    simplify(function);

    std::vector<PanicMessage> messages;
    for (CallBase *panic : panicsIn(function)) messages.emplace_back(*panic);
    for (bool progress = true; progress;) {
      progress = false;
      for (PanicMessage &message : messages) progress |= message.advance();
      if (progress) simplify(function);
    }
    for (PanicMessage &message : messages)
      if (const auto [trap, location] = message.finish(); trap) moveToLocation(*trap, location);
  }

  static void makeTrap(Function &sink) {
    IRBuilder<> builder(BasicBlock::Create(sink.getContext(), "", &sink));
    ir::markTrap(builder, "panicked");
    builder.CreateUnreachable();
    sink.setLinkage(GlobalValue::InternalLinkage);
  }

  Module &module;
  SetVector<Function *> sinks; ///< those that call the panic handler
  SetVector<Function *> relays;
  SmallPtrSet<Function *, 32> finished;
  DenseMap<const Function *, bool> builders;
};

} // namespace

void replacePanics(Module &module) { PanicReplacer(module).run(); }

} // namespace unpoint::front::rust
