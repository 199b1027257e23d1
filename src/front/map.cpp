#include "front/map.h"

#include "front/data_types.h"
#include "front/host_variables.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace unpoint::front {
namespace {

constexpr uint32_t runsOfAxes = 4;

enum class Passing : uint8_t { AsItIs, ByElement, Broadcast };

bool isReference(const Argument &argument) {
  return argument.kind() == Argument::Kind::Buffer && argument.buffer().isReference;
}

std::vector<Passing> choosePassings(const Signature &signature, const Specialization &options,
                                    Diagnostics &diagnostics) {
  std::vector<Passing> passings;
  for (const auto [index, argument] : enumerate(signature.arguments)) {
    const auto namesIt = [&](const std::string &name) { return findArgument(signature, name) == index; };
    const bool isSame = any_of(options.sameArguments, namesIt),
               isBroadcast = any_of(options.broadcastArguments, namesIt);
    const bool isMapped = !isSame && (argument.kind() == Argument::Kind::Value || isReference(argument));
    if (isMapped && isReference(argument) && !argument.data().size())
      diagnostics.error(signature.position, concat("argument '", argument.name, "' of '", signature.name,
                                                   "' has no known size, so it needs --same"));
    if (isBroadcast && !isMapped)
      diagnostics.usageError(
          concat("--broadcast: argument '", argument.name, "' of '", signature.name, "' is not mapped"));
    passings.push_back(!isMapped ? Passing::AsItIs : isBroadcast ? Passing::Broadcast : Passing::ByElement);
  }
  return passings;
}

/// Writes the function that calls another on one element of its arrays.
class Mapper {
public:
  Mapper(Function &callee, Signature &signature, std::vector<Passing> passings, const std::optional<Data> &result)
      : callee(callee), signature(signature), passings(std::move(passings)), result(result),
        resultSlots(callee.hasStructRetAttr()), builder(callee.getContext()) {}

  Function *run() {
    Function *kernel = declare();
    builder.SetInsertPoint(BasicBlock::Create(callee.getContext(), "", kernel));
    Type *word = builder.getInt32Ty();
    id = builder.CreateCall(callee.getParent()->getOrInsertFunction("unpoint_global_id", word, word),
                            builder.getInt32(0));

    SmallVector<Value *> arguments;
    Value *returned = result ? temporary(*result, callee.getReturnType()) : nullptr;
    if (resultSlots) arguments.push_back(builder.CreateAddrSpaceCast(returned, callee.getArg(0)->getType()));
    unsigned nextRuns = passings.size() + result.has_value();
    for (const auto [index, passing] : enumerate(passings)) {
      Value *given = kernel->getArg(index);
      Value *element = passing == Passing::Broadcast ? broadcastIndex(kernel->getArg(nextRuns++)) : id;
      arguments.push_back(passing == Passing::AsItIs ? given : fetch(given, element, index));
    }
    CallInst *call = builder.CreateCall(&callee, arguments);
    call->setCallingConv(callee.getCallingConv());
    call->setAttributes(callee.getAttributes().removeFnAttributes(callee.getContext()));
    if (result) deliver(*call, returned, kernel->getArg(passings.size()));
    builder.CreateRetVoid();
    for (auto [argument, passing] : zip(signature.arguments, passings))
      if (passing != Passing::AsItIs) std::get<BufferArgument>(argument.form).isReference = false;
    return kernel;
  }

private:
  Type *typeOfParameter(size_t index) const { return callee.getArg(resultSlots + index)->getType(); }

  Function *declare() {
    SmallVector<Type *> types;
    for (const auto [index, passing] : enumerate(passings)) {
      types.push_back(passing == Passing::AsItIs ? typeOfParameter(index) : builder.getPtrTy());
      Argument &argument = signature.arguments[index];
      if (passing == Passing::AsItIs || isReference(argument)) continue;
      argument.type += " *";
      argument.form = BufferArgument{.element = argument.data(), .isConstant = true};
    }
    if (result) addBuffer(signature, "result", {.element = *result, .isMappedResult = true}, "auto *");
    const DataType pair = arrayType(numberType(Field::Kind::Unsigned, 4), 2, 4);
    const Data runs = dataOf(arrayType(pair, runsOfAxes, pair.size), 4, maxElementFields);
    for (const auto [index, passing] : enumerate(passings))
      if (passing == Passing::Broadcast)
        signature.arguments.push_back({.name = unusedArgumentName(signature, signature.arguments[index].name + "_axes"),
                                       .type = concat("uint32_t[", runsOfAxes, "][2]"),
                                       .form = ValueArgument{runs}});
    types.resize(signature.arguments.size(), builder.getPtrTy());
    return Function::Create(FunctionType::get(builder.getVoidTy(), types, false), GlobalValue::ExternalLinkage,
                            "unpoint_map." + callee.getName(), callee.getParent());
  }

  /// A calling convention may move more bytes than the type has.
  Value *temporary(const Data &data, Type *moved) {
    const uint64_t size = std::max<uint64_t>(
        data.size(), moved->isSized() ? callee.getDataLayout().getTypeAllocSize(moved).getFixedValue() : 0);
    AllocaInst *local = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size));
    local->setAlignment(Align(std::max(data.alignment, 16U)));
    return local;
  }

  Value *elementOf(Value *array, const Data &data, Value *index) {
    return builder.CreateInBoundsGEP(ArrayType::get(builder.getInt8Ty(), data.size()), array,
                                     builder.CreateZExt(index, builder.getInt64Ty()));
  }

  Value *broadcastIndex(Value *runs) {
    Type *word = builder.getInt32Ty();
    const auto number = [&](unsigned at) {
      return builder.CreateLoad(word, builder.CreateConstInBoundsGEP1_32(word, runs, at));
    };
    Value *index = builder.getInt32(0);
    for (const unsigned run : seq(runsOfAxes)) {
      Value *stride = number(2 * run), *steps = number(2 * run + 1);
      Value *step = builder.CreateURem(builder.CreateUDiv(id, stride), steps);
      index = builder.CreateAdd(builder.CreateMul(index, steps), step);
    }
    return index;
  }

  Value *fetch(Value *array, Value *element, size_t index) {
    const Data &data = signature.arguments[index].data();
    Type *type = typeOfParameter(index);
    if (isReference(signature.arguments[index]))
      return builder.CreateAddrSpaceCast(elementOf(array, data, element), type);
    Value *copy = temporary(data, type);
    builder.CreateMemCpy(copy, Align(data.alignment), elementOf(array, data, element), Align(data.alignment),
                         data.size());
    if (type->isPointerTy()) return builder.CreateAddrSpaceCast(copy, type);
    if (type->isIntegerTy(1)) return builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), copy));
    return builder.CreateAlignedLoad(type, copy, Align(data.alignment));
  }

  void deliver(CallInst &call, Value *returned, Value *array) {
    const Data &data = signature.arguments[passings.size()].data();
    if (!call.getType()->isVoidTy())
      builder.CreateAlignedStore(call.getType()->isIntegerTy(1) ? builder.CreateZExt(&call, builder.getInt8Ty())
                                                                : &call,
                                 returned, Align(data.alignment));
    builder.CreateMemCpy(elementOf(array, data, id), Align(data.alignment), returned, Align(data.alignment),
                         data.size());
  }

  Function &callee;
  Signature &signature;
  std::vector<Passing> passings;
  const std::optional<Data> &result;
  unsigned resultSlots;
  IRBuilder<> builder;
  Value *id = nullptr;
};

} // namespace

void mapOverArrays(Kernel &kernel, std::span<const Candidate> candidates, std::span<Unit> units,
                   const Specialization &options, Diagnostics &diagnostics) {
  const Candidate &candidate =
      *find_if(candidates, [&](const Candidate &it) { return it.kernel.function == kernel.function; });
  if (candidate.marked)
    return diagnostics.error(kernel.signature.position,
                             concat('\'', kernel.signature.name, "' is a kernel, so it cannot be mapped"));
  for (const Unit &unit : units) {
    Function *callee = unit.module->getFunction(kernel.function);
    if (!callee || callee->isDeclaration()) continue;
    Mapper mapper(*callee, kernel.signature, choosePassings(kernel.signature, options, diagnostics), candidate.result);
    kernel.function = mapper.run()->getName();
    return;
  }
}

} // namespace unpoint::front
