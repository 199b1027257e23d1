#include "lower/autodiff/forward.h"

#include <llvm/IR/CFG.h>

using namespace llvm;

namespace unpoint::lower::autodiff {
namespace {

class Tangents {
public:
  explicit Tangents(Emitter &emitter) : emitter(emitter), builder(emitter.builder) {}

  void run(const LinearProgram &program) {
    for (const Merge &merge : program.merges) {
      auto &phi = cast<PHINode>(*merge.result.value);
      emitter.moveTo(phi, &phi);
      define(merge.result, builder.CreatePHI(merge.result.type, phi.getNumIncomingValues()));
    }
    for (const Step &step : program.steps) {
      emitter.moveTo(*step.next, step.at);
      emit(step);
    }
    for (const Merge &merge : program.merges) {
      auto &phi = cast<PHINode>(*tangentOf(merge.result));
      for (BasicBlock *from : predecessors(phi.getParent()))
        phi.addIncoming(tangentOf(merge.incoming.lookup_or(from, Node{.type = phi.getType()})), from);
    }
  }

private:
  Value *tangentOf(const Node &node) const { return tangents.lookup_or(node.key(), Constant::getNullValue(node.type)); }

  void define(const Node &node, Value *tangent) {
    if (isa<Instruction>(tangent) && !tangent->hasName() && node.value->hasName())
      tangent->setName("d_" + node.value->getName());
    tangents[node.key()] = tangent;
  }

  Value *sum(ArrayRef<Term> terms, Type *type) {
    Value *total = Constant::getNullValue(type);
    for (const Term &term : terms) {
      Value *part = emitter.scale(builder.CreateFPCast(tangentOf(term.node), type), term.factor, term.absorbsInfinity);
      // A tangent overflows with its value, as in 1 / (1 + exp(x)), where the slope has long been zero.
      if (term.absorbsInfinity && term.factor && emitter.isLastDerivative)
        part = builder.CreateSelect(builder.CreateFCmpOEQ(term.factor, ConstantFP::getZero(type)), term.factor, part);
      if (term.condition)
        total = builder.CreateSelect(term.condition, part, total);
      else
        total = &term == terms.begin() ? part : builder.CreateFAdd(total, part);
    }
    return total;
  }

  /// What lies at the step's place.
  Value *find(const Step &step) {
    Type *type = step.result.type ? step.result.type : builder.getInt32Ty();
    Value *found = step.place.pointer ? emitter.load(step.place) : Constant::getNullValue(type);
    if (!step.isOne) return found;
    type = found->getType();
    return builder.CreateSelect(step.isOne, type->isIntegerTy() ? ConstantInt::get(type, 1) : ConstantFP::get(type, 1),
                                found);
  }

  void emit(const Step &step) {
    switch (step.kind) {
    case Step::Kind::Sum: {
      Value *total = sum(step.terms, step.result.type);
      return define(step.result, step.exchange ? emitter.exchange(*step.exchange, total, step.sourceLane) : total);
    }
    case Step::Kind::Load: return define(step.result, step.takes ? emitter.take(step.place) : find(step));
    case Step::Kind::Store: return emitter.store(step.place, sum(step.terms, step.place.type));
    case Step::Kind::Accumulate: return emitter.add(step.place, sum(step.terms, step.place.type), true);
    case Step::Kind::ExpectZero:
      for (const Term &term : step.terms) emitter.expectZero(sum(term, term.node.type));
      if (step.place.pointer || step.isOne) emitter.expectZero(find(step));
      return;
    case Step::Kind::Wait: return;
    }
  }

  Emitter &emitter;
  IRBuilder<> &builder;
  DenseMap<std::pair<const Value *, unsigned>, Value *> tangents;
};

} // namespace

void addTangents(const LinearProgram &program, Emitter &emitter) { Tangents(emitter).run(program); }

} // namespace unpoint::lower::autodiff
