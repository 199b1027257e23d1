#include "structure/translator.h"

#include "core/diagnostics.h"
#include "ir/operations.h"
#include "ir/textures.h"
#include "shader/lifetimes.h"
#include "shader/scopes.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace unpoint::structure {
namespace {

using shader::Builder;
using shader::ValueId;
using Row = std::pair<unsigned, Op>;

constexpr Row arithmetic[] = {
    {Instruction::Add, Op::Add},   {Instruction::Sub, Op::Sub},   {Instruction::Mul, Op::Mul},
    {Instruction::UDiv, Op::UDiv}, {Instruction::SDiv, Op::SDiv}, {Instruction::URem, Op::URem},
    {Instruction::SRem, Op::SRem}, {Instruction::Shl, Op::Shl},   {Instruction::LShr, Op::LShr},
    {Instruction::AShr, Op::AShr}, {Instruction::And, Op::And},   {Instruction::Or, Op::Or},
    {Instruction::Xor, Op::Xor},   {Instruction::FAdd, Op::FAdd}, {Instruction::FSub, Op::FSub},
    {Instruction::FMul, Op::FMul}, {Instruction::FDiv, Op::FDiv}};
constexpr Row logic[] = {{Instruction::And, Op::Both}, {Instruction::Or, Op::Either}, {Instruction::Xor, Op::Differ}};
constexpr Row comparisons[] = {{CmpInst::ICMP_EQ, Op::Eq},   {CmpInst::ICMP_NE, Op::Ne},   {CmpInst::ICMP_ULT, Op::ULt},
                               {CmpInst::ICMP_ULE, Op::ULe}, {CmpInst::ICMP_UGT, Op::UGt}, {CmpInst::ICMP_UGE, Op::UGe},
                               {CmpInst::ICMP_SLT, Op::SLt}, {CmpInst::ICMP_SLE, Op::SLe}, {CmpInst::ICMP_SGT, Op::SGt},
                               {CmpInst::ICMP_SGE, Op::SGe}, {CmpInst::FCMP_OEQ, Op::FEq}, {CmpInst::FCMP_UNE, Op::FNe},
                               {CmpInst::FCMP_OLT, Op::FLt}, {CmpInst::FCMP_OLE, Op::FLe}, {CmpInst::FCMP_OGT, Op::FGt},
                               {CmpInst::FCMP_OGE, Op::FGe}};
constexpr Row conversions[] = {{Instruction::Trunc, Op::UResize}, {Instruction::ZExt, Op::UResize},
                               {Instruction::SExt, Op::SResize},  {Instruction::FPTrunc, Op::FResize},
                               {Instruction::FPExt, Op::FResize}, {Instruction::UIToFP, Op::UToF},
                               {Instruction::SIToFP, Op::SToF},   {Instruction::FPToUI, Op::FToU},
                               {Instruction::FPToSI, Op::FToS},   {Instruction::BitCast, Op::Bitcast}};
constexpr Row intrinsics[] = {{Intrinsic::umin, Op::UMin},
                              {Intrinsic::umax, Op::UMax},
                              {Intrinsic::smin, Op::SMin},
                              {Intrinsic::smax, Op::SMax},
                              {Intrinsic::abs, Op::SAbs},
                              {Intrinsic::ctpop, Op::BitCount},
                              {Intrinsic::bitreverse, Op::BitReverse},
                              {Intrinsic::fabs, Op::FAbs},
                              {Intrinsic::floor, Op::Floor},
                              {Intrinsic::ceil, Op::Ceil},
                              {Intrinsic::trunc, Op::Trunc},
                              {Intrinsic::roundeven, Op::RoundEven},
                              {Intrinsic::sqrt, Op::Sqrt}};

[[noreturn]] void notLowered(const Instruction &instruction) {
  std::string text;
  raw_string_ostream(text) << instruction;
  internalError("this is left after lowering:", text);
}

Op lookUp(ArrayRef<Row> table, unsigned key, const Instruction &instruction) {
  const Row *row = std::ranges::find(table, key, &Row::first);
  if (row == table.end()) notLowered(instruction);
  return row->second;
}

SmallVector<Type *, 1> partTypes(Type *type) {
  return type->isStructTy() ? SmallVector<Type *, 1>(type->subtypes()) : SmallVector<Type *, 1>{type};
}

shader::Instruction withFloatFlags(shader::Instruction applied, const Instruction &source) {
  if (!computesOnFloats(applied.op)) return applied;
  applied.precise = rounds(applied.op) && !source.hasAllowReassoc();
  applied.strict = !source.hasNoNaNs();
  return applied;
}

bool isIndex(const Instruction &value) {
  return any_of(value.uses(), [](const Use &use) {
    return use.getOperandNo() == 1 && ir::operationCalledBy(*use.getUser()) &&
           use.getUser()->getOperand(0)->getType()->isPointerTy();
  });
}

bool isBoolean(const Value *value, bool wanted) {
  return value->getType()->isIntegerTy(1) && isa<ConstantInt>(value) && cast<ConstantInt>(value)->isOne() == wanted;
}

} // namespace

Translator::Translator(Symbols &symbols, const Function &source, Builder builder)
    : symbols(symbols), endsLifetimes(shader::needsLifetimes(source.getInstructionCount())) {
  for (const llvm::Argument &parameter : source.args()) {
    builder.function.parameters.push_back(builder.function.values.add({.op = Op::Parameter,
                                                                       .type = symbols.typeOf(parameter.getType()),
                                                                       .immediate = parameter.getArgNo(),
                                                                       .name = sourceName(parameter)}));
    values[&parameter] = {builder.function.parameters.back()};
  }
}

Translator::Parts Translator::partsOf(const Value *value, Builder &builder) {
  if (const auto known = values.find(value); known != values.end()) return known->second;
  if (const auto *phi = dyn_cast<PHINode>(value)) return loadPhi(*phi, builder);
  const auto *constant = dyn_cast<Constant>(value);
  if (!constant) internalError("a value is used before it is computed");
  Parts parts;
  for (const auto [index, type] : enumerate(partTypes(value->getType()))) {
    const Constant *part = value->getType()->isStructTy() ? constant->getAggregateElement(index) : constant;
    parts.push_back(builder.constant(symbols.scalarOf(type), bitsOf(*part)));
  }
  return values[value] = parts;
}

ArrayRef<shader::VariableId> Translator::variablesOf(const PHINode &phi, Builder &builder) {
  auto &variables = phiVariables[&phi];
  if (variables.empty())
    for (const Type *type : partTypes(phi.getType()))
      variables.push_back(builder.newLocal(sourceName(phi), symbols.typeOf(type)));
  return variables;
}

Translator::Parts Translator::loadPhi(const PHINode &phi, Builder &builder) {
  Parts parts;
  for (const shader::VariableId variable : variablesOf(phi, builder)) parts.push_back(builder.load(variable));
  return parts;
}

void Translator::addEdge(const BasicBlock &from, const BasicBlock &to, Builder &builder) {
  for (const PHINode &phi : to.phis()) {
    const Value *incoming = phi.getIncomingValueForBlock(&from);
    if (incoming == &phi && !endsLifetimes) continue;
    const Parts parts = partsOf(incoming, builder);
    for (const auto [variable, part] : zip_equal(variablesOf(phi, builder), parts)) builder.store(variable, part);
  }
}

void Translator::leaveLoop(const BasicBlock &header, Builder &builder) {
  for (const PHINode &phi : header.phis()) {
    if (!endsLifetimes) values.erase(&phi);
    for (const shader::VariableId variable : variablesOf(phi, builder)) carried.insert(variable);
  }
}

void Translator::finish(Builder &builder) {
  std::vector<shader::VariableId> locals = spillEscapingValues(builder.module, builder.function);
  if (!endsLifetimes) return;
  for (const auto &variables : make_second_range(phiVariables))
    copy_if(variables, std::back_inserter(locals), [&](shader::VariableId id) { return !carried.contains(id); });
  endLifetimesInLoops(builder.module, builder.function, locals);
}

void Translator::addBlock(const BasicBlock &block, Builder &builder) {
  for (const PHINode &phi : block.phis()) {
    const Parts parts = loadPhi(phi, builder);
    values[&phi] = parts;
    if (endsLifetimes)
      for (const shader::VariableId variable : variablesOf(phi, builder)) endLifetime(builder, variable);
  }
  addBody(block, builder);
}

void Translator::addCopyOfBlock(const BasicBlock &from, const BasicBlock &block, Builder &builder) {
  for (const PHINode &phi : block.phis()) {
    const Parts parts = partsOf(phi.getIncomingValueForBlock(&from), builder);
    values[&phi] = parts;
  }
  addBody(block, builder);
}

void Translator::addBody(const BasicBlock &block, Builder &builder) {
  for (const Instruction &instruction : make_range(block.getFirstNonPHIIt(), block.end())) {
    builder.location = symbols.locationOf(instruction);
    if (isa<ReturnInst, UnreachableInst>(instruction)) addReturn(instruction, builder);
    if (instruction.isTerminator() || isa<AllocaInst>(instruction)) continue;
    const uint32_t firstNew = builder.function.values.size();
    const Parts parts = translate(instruction, builder);
    if (parts.size() == 1 && parts.front().index >= firstNew)
      builder.function.values[parts.front()].name = sourceName(instruction);
    values[&instruction] = parts;
  }
}

void Translator::addReturn(const Instruction &terminator, Builder &builder) {
  Type *type = terminator.getFunction()->getReturnType();
  std::vector<ValueId> result;
  if (!type->isVoidTy())
    append_range(result,
                 partsOf(terminator.getNumOperands() ? terminator.getOperand(0) : PoisonValue::get(type), builder));
  if (type->isStructTy()) result = {builder.add(Op::Construct, symbols.typeOf(type), result)};
  builder.add(Op::Return, {}, result);
}

Translator::Parts Translator::translate(const Instruction &instruction, Builder &builder) {
  if (const auto *operation = dyn_cast<BinaryOperator>(&instruction)) return {binary(*operation, builder)};
  if (const auto *comparison = dyn_cast<CmpInst>(&instruction)) return {compare(*comparison, builder)};
  if (const auto *conversion = dyn_cast<CastInst>(&instruction)) return {convert(*conversion, builder)};
  switch (instruction.getOpcode()) {
  case Instruction::FNeg: return {apply(Op::FNeg, instruction, 1, builder)};
  case Instruction::Freeze: return partsOf(instruction.getOperand(0), builder);
  case Instruction::Select: return select(cast<SelectInst>(instruction), builder);
  case Instruction::Call: return call(cast<CallInst>(instruction), builder);
  case Instruction::ExtractValue:
    return {partsOf(instruction.getOperand(0), builder)[cast<ExtractValueInst>(instruction).getIndices().front()]};
  case Instruction::InsertValue: {
    Parts parts = partsOf(instruction.getOperand(0), builder);
    parts[cast<InsertValueInst>(instruction).getIndices().front()] = valueOf(instruction.getOperand(1), builder);
    return parts;
  }
  default: notLowered(instruction);
  }
}

ValueId Translator::apply(Op op, const Instruction &instruction, unsigned operandCount, Builder &builder) {
  shader::Instruction applied = withFloatFlags({.op = op, .type = symbols.typeOf(instruction.getType())}, instruction);
  for (unsigned index = 0; index < operandCount; ++index)
    applied.operands.push_back(valueOf(instruction.getOperand(index), builder));
  return builder.add(std::move(applied));
}

ValueId Translator::binary(const BinaryOperator &instruction, Builder &builder) {
  const unsigned opcode = instruction.getOpcode();
  if (opcode == Instruction::Xor && isBoolean(instruction.getOperand(1), true))
    return builder.negate(valueOf(instruction.getOperand(0), builder));
  if (instruction.getType()->isIntegerTy(1)) return apply(lookUp(logic, opcode, instruction), instruction, 2, builder);
  // LLVM makes an `or` of a sum that cannot carry, but it is the sum that a driver folds into an address.
  const auto *disjoint = dyn_cast<PossiblyDisjointInst>(&instruction);
  if (disjoint && disjoint->isDisjoint() && (isa<Constant>(instruction.getOperand(1)) || isIndex(instruction)))
    return apply(Op::Add, instruction, 2, builder);
  return apply(lookUp(arithmetic, opcode, instruction), instruction, 2, builder);
}

ValueId Translator::compare(const CmpInst &instruction, Builder &builder) {
  const CmpInst::Predicate predicate = instruction.getPredicate();
  if (instruction.getOperand(0)->getType()->isIntegerTy(1) && instruction.isEquality()) {
    const ValueId differ = apply(Op::Differ, instruction, 2, builder);
    return predicate == CmpInst::ICMP_NE ? differ : builder.negate(differ);
  }
  if (!CmpInst::isUnordered(predicate) || predicate == CmpInst::FCMP_UNE)
    return apply(lookUp(comparisons, predicate, instruction), instruction, 2, builder);
  return builder.negate(
      apply(lookUp(comparisons, instruction.getInversePredicate(), instruction), instruction, 2, builder));
}

ValueId Translator::convert(const CastInst &instruction, Builder &builder) {
  Type *type = instruction.getType();
  if (type == instruction.getSrcTy()) return valueOf(instruction.getOperand(0), builder);
  if (!instruction.getSrcTy()->isIntegerTy(1) || !isa<ZExtInst, SExtInst>(instruction))
    return apply(lookUp(conversions, instruction.getOpcode(), instruction), instruction, 1, builder);
  const Constant *ifTrue = isa<ZExtInst>(instruction) ? ConstantInt::get(type, 1) : Constant::getAllOnesValue(type);
  return builder.add(Op::Select, symbols.typeOf(type),
                     {valueOf(instruction.getOperand(0), builder), valueOf(ifTrue, builder),
                      valueOf(Constant::getNullValue(type), builder)});
}

Translator::Parts Translator::select(const SelectInst &instruction, Builder &builder) {
  const ValueId condition = valueOf(instruction.getCondition(), builder);
  const Parts ifTrue = partsOf(instruction.getTrueValue(), builder);
  const Parts ifFalse = partsOf(instruction.getFalseValue(), builder);
  const auto typeOf = [&](ValueId value) { return builder.function.values[value].type; };
  if (isBoolean(instruction.getFalseValue(), false))
    return {builder.add(Op::Both, typeOf(condition), {condition, ifTrue.front()})};
  if (isBoolean(instruction.getTrueValue(), true))
    return {builder.add(Op::Either, typeOf(condition), {condition, ifFalse.front()})};
  Parts parts;
  for (const auto [one, other] : zip_equal(ifTrue, ifFalse))
    parts.push_back(builder.add(Op::Select, typeOf(one), {condition, one, other}));
  return parts;
}

/// An operation's vectors are structs in LLVM IR, where the optimizer cannot turn them into vector arithmetic.
shader::TypeId Translator::operandType(const Type *type) {
  if (!type->isStructTy()) return symbols.typeOf(type);
  return symbols.module.vectorType(symbols.scalarOf(type->getStructElementType(0)), type->getStructNumElements());
}

ValueId Translator::operandOf(const Value *value, Builder &builder) {
  const Parts parts = partsOf(value, builder);
  if (!value->getType()->isStructTy()) return parts.front();
  return builder.add(Op::Construct, operandType(value->getType()), {parts.begin(), parts.end()});
}

ValueId Translator::operation(Op op, const CallInst &instruction, Builder &builder) {
  shader::Instruction applied = withFloatFlags({.op = op, .type = operandType(instruction.getType())}, instruction);
  if (infoOf(op).shape == Shape::BuiltIn || op == Op::Input || op == Op::Output) {
    applied.immediate = cast<ConstantInt>(instruction.getArgOperand(0))->getZExtValue();
    for (const Value *lane : drop_begin(instruction.args())) applied.operands.push_back(valueOf(lane, builder));
  } else if (isTextureOperation(op)) {
    const ir::TextureOperation access = ir::textureOperationAt(instruction);
    applied.variable = symbols.handleOf(access.texture);
    if (takesSampler(op)) applied.sampler = symbols.handleOf(access.sampler);
    applied.immediate = access.immediate;
    for (const Value *argument : ir::textureOperandsAt(instruction))
      applied.operands.push_back(valueOf(argument, builder));
  } else {
    for (const Value *argument : instruction.args()) {
      if (argument->getType()->isPointerTy())
        applied.variable = symbols.variableOf(*argument, builder);
      else
        applied.operands.push_back(operandOf(argument, builder));
    }
  }
  return builder.add(std::move(applied));
}

Translator::Parts Translator::call(const CallInst &instruction, Builder &builder) {
  ValueId result;
  if (const std::optional<Op> op = ir::operationCalledBy(instruction)) {
    result = operation(*op, instruction, builder);
  } else if (const shader::FunctionId callee = symbols.functions.lookup(instruction.getCalledFunction())) {
    result = apply(Op::Call, instruction, instruction.arg_size(), builder);
    builder.function.values[result].callee = callee;
  } else {
    const Op op = lookUp(intrinsics, instruction.getIntrinsicID(), instruction);
    result = apply(op, instruction, op == Op::SAbs ? 1 : instruction.arg_size(), builder);
  }
  if (!instruction.getType()->isStructTy()) return {result};
  Parts parts;
  for (const auto [index, type] : enumerate(instruction.getType()->subtypes()))
    parts.push_back(
        builder.add({.op = Op::Extract, .type = symbols.typeOf(type), .operands = {result}, .immediate = index}));
  return parts;
}

} // namespace unpoint::structure
