#include "lower/entry/check_limits.h"

#include "core/limits.h"
#include "ir/reachable.h"
#include "ir/source.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr unsigned wordBits = 32;

struct Extent {
  uint64_t depth = 0;
  uint64_t words = 1; ///< a narrow number counts as one
  unsigned widestInteger = 0;
};

/// Measures each type and constant once. Past a limit on depth it goes no deeper, and the figure is just too large.
class Ruler {
public:
  Extent extentOf(Type *type, uint64_t above = 0) {
    if (const auto *integer = dyn_cast<IntegerType>(type))
      return {0, divideCeil(integer->getBitWidth(), wordBits), integer->getBitWidth()};
    if (type->getNumContainedTypes() == 0) return {};
    if (above > limit::typeDepth.most) return {.depth = 1};
    if (const auto known = types.find(type); known != types.end()) return known->second;
    Extent whole{.words = 0};
    for (Type *subtype : type->subtypes()) {
      const Extent part = extentOf(subtype, above + 1);
      whole = {std::max(whole.depth, part.depth + 1), SaturatingAdd(whole.words, part.words),
               std::max(whole.widestInteger, part.widestInteger)};
    }
    if (const auto *array = dyn_cast<ArrayType>(type))
      whole.words = SaturatingMultiply(whole.words, array->getNumElements());
    if (const auto *vector = dyn_cast<FixedVectorType>(type))
      whole.words = SaturatingMultiply<uint64_t>(whole.words, vector->getNumElements());
    return types[type] = whole;
  }

  uint64_t depthOf(const Value *value, uint64_t above = 0) {
    if (!isa<ConstantExpr, ConstantAggregate>(value)) return 0;
    if (above > limit::constantDepth.most) return 1;
    if (const uint64_t known = constants.lookup(value)) return known;
    uint64_t deepest = 0;
    for (const Value *part : cast<Constant>(value)->operand_values())
      deepest = std::max(deepest, depthOf(part, above + 1));
    return constants[value] = deepest + 1;
  }

private:
  DenseMap<Type *, Extent> types;
  DenseMap<const Value *, uint64_t> constants;
};

std::string quoted(const GlobalValue &value) { return concat('\'', ir::displayName(value), '\''); }

/// Stops at the first limit that is exceeded.
class Checker {
public:
  explicit Checker(const Signature &signature) : signature(signature) {}

  void check(Module &module) {
    for (const GlobalVariable &variable : module.globals()) {
      const Limit *exceeded = limitOnMemory(variable.getValueType());
      if (!exceeded && variable.hasInitializer()) exceeded = limitOnValue(*variable.getInitializer(), false);
      if (exceeded) throw PastLimit(*exceeded, quoted(variable), ir::firstUseOf(variable).value_or(signature.position));
    }
    uint64_t total = 0;
    for (Function *function : ir::calleesFirst(module)) {
      const uint64_t size = function->getInstructionCount();
      if (size > limit::functionSize.most) refuse(limit::functionSize, *function);
      if ((total += size) > limit::programSize.most)
        throw PastLimit(limit::programSize, concat('\'', signature.name, '\''), signature.position);
      checkCalls(*function);
      checkLoops(*function);
      checkParameters(*function);
      for (const Instruction &instruction : instructions(*function))
        if (const Limit *exceeded = limitOn(instruction)) refuse(*exceeded, instruction);
    }
  }

private:
  [[noreturn]] void refuse(const Limit &limit, const Function &function) const {
    throw PastLimit(limit, quoted(function), function.getSubprogram() ? ir::positionOf(function) : signature.position);
  }

  [[noreturn]] void refuse(const Limit &limit, const Instruction &instruction) const {
    const SourcePosition at = ir::userPositionOf(instruction);
    if (!at.line) refuse(limit, *instruction.getFunction());
    throw PastLimit(limit, {}, at);
  }

  const Limit *limitOnMemory(Type *type) {
    return ruler.extentOf(type).depth > limit::typeDepth.most ? &limit::typeDepth : nullptr;
  }

  const Limit *limitOnValue(const Value &value, bool isComputedWith = true) {
    if (ruler.depthOf(&value) > limit::constantDepth.most) return &limit::constantDepth;
    const Extent extent = ruler.extentOf(value.getType());
    if (extent.depth > limit::typeDepth.most) return &limit::typeDepth;
    if (isComputedWith && extent.widestInteger > limit::integerBits.most) return &limit::integerBits;
    return isComputedWith && extent.words > limit::valueWords.most ? &limit::valueWords : nullptr;
  }

  const Limit *limitOn(const Instruction &instruction) {
    for (const Value *operand : instruction.operand_values())
      if (const Limit *exceeded = isa<Constant>(operand) ? limitOnValue(*operand) : nullptr) return exceeded;
    if (const auto *local = dyn_cast<AllocaInst>(&instruction)) return limitOnMemory(local->getAllocatedType());
    if (const auto *step = dyn_cast<GEPOperator>(&instruction))
      if (const Limit *exceeded = limitOnMemory(step->getSourceElementType())) return exceeded;
    return limitOnValue(instruction);
  }

  void checkParameters(const Function &function) {
    for (const llvm::Argument &parameter : function.args()) {
      if (const Limit *exceeded = limitOnValue(parameter)) refuse(*exceeded, function);
      if (parameter.getPassPointeeByValueCopySize(function.getDataLayout()) > limit::privateMemory.most)
        refuse(limit::privateMemory, function);
    }
  }

  void checkCalls(const Function &function) {
    uint64_t deepest = 0;
    for (const Instruction &instruction : instructions(function))
      if (const auto *call = dyn_cast<CallBase>(&instruction))
        deepest = std::max(deepest, callDepths.lookup(call->getCalledFunction()));
    if (deepest >= limit::callDepth.most) refuse(limit::callDepth, function);
    callDepths[&function] = deepest + 1;
  }

  void checkLoops(Function &function) const {
    if (function.size() <= limit::loopDepth.most) return;
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    for (const Loop *loop : loops.getLoopsInPreorder())
      if (loop->getLoopDepth() > limit::loopDepth.most) refuse(limit::loopDepth, *loop->getHeader()->getTerminator());
  }

  const Signature &signature;
  Ruler ruler;
  DenseMap<const Function *, uint64_t> callDepths;
};

} // namespace

bool checkLimits(Module &module, const Signature &signature, Diagnostics &diagnostics) {
  try {
    Checker(signature).check(module);
    return true;
  } catch (const PastLimit &past) {
    diagnostics.error(past.position, past.what());
    return false;
  }
}

} // namespace unpoint::lower
