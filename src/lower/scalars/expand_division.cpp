#include "lower/scalars/expansion.h"
#include "lower/scalars/legal_types.h"
#include "lower/scalars/term.h"

#include <llvm/Support/DivisionByConstantInfo.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

Term divideByConstant(Term dividend, const APInt &divisor) {
  if (divisor.isPowerOf2()) return dividend >> divisor.logBase2();
  const unsigned width = dividend.width();
  const auto magic = UnsignedDivisionByConstantInfo::get(divisor);
  const Term high = (((dividend >> magic.PreShift).resize(2 * width) * magic.Magic) >> width).resize(width);
  return (magic.IsAdd ? ((dividend - high) >> 1) + high : high) >> magic.PostShift;
}

/// Builds `{quotient, remainder} divide(dividend, divisor)` for unsigned numbers. Operands of one word take the
/// device's division. Others take one step of long division for each bit that the quotient can have.
class DividerBuilder {
public:
  DividerBuilder(Module &module, IntegerType *type)
      : function(Function::Create(FunctionType::get(StructType::get(type, type), {type, type}, false),
                                  GlobalValue::InternalLinkage, "divide_u" + Twine(type->getBitWidth()), module)),
        builder(module.getContext()), dividend(builder, function->getArg(0)), divisor(builder, function->getArg(1)) {}

  Function *build() {
    function->setDoesNotThrow();
    function->setDoesNotAccessMemory();
    function->setWillReturn();
    function->getArg(0)->setName("dividend");
    function->getArg(1)->setName("divisor");
    builder.SetInsertPoint(newBlock());

    BasicBlock *wide = enterIf(((dividend | divisor) >> wordBits).eq(0));
    const Term quotient = dividend.resize(wordBits) / divisor.resize(wordBits);
    const Term remainder = dividend.resize(wordBits) - quotient * divisor.resize(wordBits);
    give(quotient.resize(dividend.width()), remainder.resize(dividend.width()));

    builder.SetInsertPoint(wide);
    longDivision();
    return function;
  }

private:
  BasicBlock *newBlock() { return BasicBlock::Create(builder.getContext(), "", function); }

  /// Returns the block for the other case.
  BasicBlock *enterIf(Term condition) {
    BasicBlock *taken = newBlock();
    BasicBlock *other = newBlock();
    builder.CreateCondBr(condition, taken, other);
    builder.SetInsertPoint(taken);
    return other;
  }

  void give(Term quotient, Term remainder) {
    const std::array<Value *, 2> results = {quotient, remainder};
    builder.CreateAggregateRet(results.data(), results.size());
  }

  void longDivision() {
    const Term divisorZeros = divisor.leadingZeros().resize(wordBits);
    const Term gap = (divisorZeros - dividend.leadingZeros().resize(wordBits)).intrinsic(Intrinsic::smax, 0);
    const Term aligned = divisor << gap.resize(divisor.width());

    BasicBlock *before = builder.GetInsertBlock();
    BasicBlock *loop = newBlock();
    builder.CreateBr(loop);
    builder.SetInsertPoint(loop);
    const auto variable = [&](Term initial, StringRef name) {
      PHINode *phi = builder.CreatePHI(initial.type(), 2, name);
      phi->addIncoming(initial, before);
      return Term(builder, phi);
    };
    const auto advance = [&](Value *phi, Term next) {
      cast<PHINode>(phi)->addIncoming(next, loop);
      return next;
    };
    const Term quotient = variable(dividend.like(0), "quotient");
    const Term remainder = variable(dividend, "remainder");
    const Term multiple = variable(aligned, "multiple");
    const Term steps = variable(gap, "steps");

    const Term fits = remainder.compare(CmpInst::ICMP_UGE, multiple);
    const Term doubled = quotient << 1;
    const Term nextQuotient = advance(quotient, doubled | fits.resize(quotient.width()));
    const Term nextRemainder = advance(remainder, fits.choose(remainder - multiple, remainder));
    advance(multiple, multiple >> 1);
    advance(steps, steps - 1);
    BasicBlock *done = newBlock();
    builder.CreateCondBr(steps.eq(0), done, loop);
    builder.SetInsertPoint(done);
    give(nextQuotient, nextRemainder);
  }

  Function *function;
  IRBuilder<> builder;
  Term dividend;
  Term divisor;
};

Term divideUnsigned(Term dividend, Term divisor, bool wantsRemainder, Expansion &expansion) {
  if (divisor.constant() && !divisor.constant()->isZero()) {
    if (wantsRemainder && divisor.constant()->isPowerOf2()) return dividend & (divisor - 1);
    const Term quotient = divideByConstant(dividend, *divisor.constant());
    return wantsRemainder ? dividend - quotient * divisor : quotient;
  }
  IRBuilderBase &builder = expansion.builder;
  Function *&divider = expansion.dividers[dividend.width()];
  if (!divider)
    divider = DividerBuilder(*builder.GetInsertBlock()->getModule(), builder.getIntNTy(dividend.width())).build();
  return dividend.like(builder.CreateExtractValue(builder.CreateCall(divider, {dividend, divisor}), wantsRemainder));
}

} // namespace

Value *expandDivision(BinaryOperator &division, Expansion &expansion) {
  const Instruction::BinaryOps opcode = division.getOpcode();
  const bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  const bool wantsRemainder = opcode == Instruction::URem || opcode == Instruction::SRem;
  const unsigned width = division.getType()->getIntegerBitWidth();
  const unsigned padded = alignTo(width, wordBits);
  const Term dividend = Term(expansion.builder, division.getOperand(0)).resize(padded, isSigned);
  const Term divisor = Term(expansion.builder, division.getOperand(1)).resize(padded, isSigned);
  if (padded != width) return dividend.binary(opcode, divisor).resize(width);
  if (!isSigned) return divideUnsigned(dividend, divisor, wantsRemainder, expansion);

  const Term dividendIsNegative = dividend.isNegative();
  const Term divisorIsNegative = divisor.isNegative();
  const Term magnitude = dividend.negatedIf(dividendIsNegative);
  return divideUnsigned(magnitude, divisor.negatedIf(divisorIsNegative), wantsRemainder, expansion)
      .negatedIf(wantsRemainder ? dividendIsNegative : dividendIsNegative ^ divisorIsNegative);
}

} // namespace unpoint::lower
