#pragma once

#include <llvm/IR/IRBuilder.h>

namespace unpoint::lower {

/// An integer or a truth value in LLVM IR, whose operators build instructions so that formulas read as such.
/// Operators read it as unsigned. A number as the right operand takes the type of the left one.
class Term {
public:
  /// The right operand of an operator.
  class Operand {
  public:
    Operand(const Term &term) : value(term.value) {}
    Operand(llvm::Value *value) : value(value) {}
    Operand(llvm::APInt bits) : bits(std::move(bits)) {}
    template <std::integral Number>
    Operand(Number number) : bits(64, static_cast<uint64_t>(number)), isSigned(std::is_signed_v<Number>) {}

    llvm::Value *as(llvm::Type *type) const {
      if (value) return value;
      const unsigned width = type->getIntegerBitWidth();
      return llvm::ConstantInt::get(type, isSigned ? bits.sextOrTrunc(width) : bits.zextOrTrunc(width));
    }

  private:
    llvm::Value *value = nullptr;
    llvm::APInt bits;
    bool isSigned = false;
  };

  Term(llvm::IRBuilderBase &builder, llvm::Value *value) : value(value), with(&builder) {}

  /// A template, so that pointer arithmetic is no rival to the operators.
  template <class Target>
    requires std::same_as<const Target, const llvm::Value>
  operator Target *() const {
    return value;
  }
  llvm::IRBuilderBase &builder() const { return *with; }
  llvm::Type *type() const { return value->getType(); }
  unsigned width() const { return type()->getIntegerBitWidth(); }
  /// Null if it is not a constant.
  const llvm::APInt *constant() const {
    const auto *number = llvm::dyn_cast<llvm::ConstantInt>(value);
    return number ? &number->getValue() : nullptr;
  }
  /// Another term of this type.
  Term like(const Operand &other) const { return make(other.as(type())); }

  Term operator+(const Operand &other) const { return binary(llvm::Instruction::Add, other); }
  Term operator-(const Operand &other) const { return binary(llvm::Instruction::Sub, other); }
  Term operator*(const Operand &other) const { return binary(llvm::Instruction::Mul, other); }
  Term operator/(const Operand &other) const { return binary(llvm::Instruction::UDiv, other); }
  Term operator%(const Operand &other) const { return binary(llvm::Instruction::URem, other); }
  Term operator&(const Operand &other) const { return binary(llvm::Instruction::And, other); }
  Term operator|(const Operand &other) const { return binary(llvm::Instruction::Or, other); }
  Term operator^(const Operand &other) const { return binary(llvm::Instruction::Xor, other); }
  Term operator<<(const Operand &other) const { return binary(llvm::Instruction::Shl, other); }
  Term operator>>(const Operand &other) const { return binary(llvm::Instruction::LShr, other); }
  Term ashr(const Operand &other) const { return binary(llvm::Instruction::AShr, other); }
  Term operator~() const { return *this ^ -1; }
  Term operator-() const { return like(0) - *this; }

  Term eq(const Operand &other) const { return compare(llvm::CmpInst::ICMP_EQ, other); }
  Term ne(const Operand &other) const { return compare(llvm::CmpInst::ICMP_NE, other); }
  Term ult(const Operand &other) const { return compare(llvm::CmpInst::ICMP_ULT, other); }
  Term ugt(const Operand &other) const { return compare(llvm::CmpInst::ICMP_UGT, other); }
  Term slt(const Operand &other) const { return compare(llvm::CmpInst::ICMP_SLT, other); }
  Term sgt(const Operand &other) const { return compare(llvm::CmpInst::ICMP_SGT, other); }
  Term isNegative() const { return slt(0); }

  /// Extends with zeros, or cuts.
  Term resize(unsigned bits) const { return make(with->CreateZExtOrTrunc(value, with->getIntNTy(bits))); }
  Term resize(unsigned bits, bool isSigned) const {
    return make(with->CreateIntCast(value, with->getIntNTy(bits), isSigned));
  }
  /// `ifTrue` if this truth value holds.
  Term choose(const Term &ifTrue, const Operand &ifFalse) const {
    return make(with->CreateSelect(value, ifTrue, ifFalse.as(ifTrue.type())));
  }
  Term negatedIf(const Term &condition) const { return condition.choose(-*this, *this); }
  Term leadingZeros() const { return intrinsic(llvm::Intrinsic::ctlz, with->getFalse()); }

  Term binary(llvm::Instruction::BinaryOps opcode, const Operand &other) const {
    return make(with->CreateBinOp(opcode, value, other.as(type())));
  }
  Term compare(llvm::CmpInst::Predicate predicate, const Operand &other) const {
    return make(with->CreateICmp(predicate, value, other.as(type())));
  }
  Term intrinsic(llvm::Intrinsic::ID id, const Operand &other) const {
    return make(with->CreateBinaryIntrinsic(id, value, other.as(type())));
  }

private:
  Term make(llvm::Value *result) const { return {*with, result}; }

  llvm::Value *value;
  llvm::IRBuilderBase *with;
};

} // namespace unpoint::lower
