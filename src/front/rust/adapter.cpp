#include "front/rust/adapter.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace unpoint::front::rust {
namespace {

using Kind = Passing::Kind;

constexpr uint64_t laneBytes = 4, addressBytes = 8;

size_t countOf(const Passing &passing) {
  return passing.kind == Kind::Argument ? 1 : passing.kind == Kind::Combined ? 2 : passing.lanes.size();
}

Value *addressIn(IRBuilder<> &builder, Value *start, uint64_t offset) {
  return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), start, offset);
}

/// Copies an input into the Rust value, or an output out of it.
void copyLanes(IRBuilder<> &builder, Kind kind, Value *variable, Value *value, ArrayRef<Field> lanes) {
  for (const auto [index, lane] : enumerate(lanes)) {
    const bool isFloat = lane.kind == Field::Kind::Float && lane.size == laneBytes;
    Type *wide = isFloat ? builder.getFloatTy() : builder.getInt32Ty();
    Type *own = isFloat ? wide : builder.getIntNTy(lane.size * 8);
    Value *inVariable = addressIn(builder, variable, index * laneBytes);
    Value *inValue = addressIn(builder, value, lane.offset);
    // The value may be packed.
    if (kind == Kind::Inputs) {
      Value *number = builder.CreateLoad(wide, inVariable);
      if (lane.kind == Field::Kind::Bool) number = builder.CreateIsNotNull(number);
      builder.CreateAlignedStore(isFloat ? number : builder.CreateZExtOrTrunc(number, own), inValue, Align(1));
    } else {
      Value *number = builder.CreateAlignedLoad(own, inValue, Align(1));
      builder.CreateStore(isFloat ? number : builder.CreateIntCast(number, wide, lane.kind == Field::Kind::Signed),
                          inVariable);
    }
  }
}

/// Gives the memory that the old parameter points to. `first` is the first of the new parameters that it stands for.
Value *connect(Function &adapted, const Passing &passing, llvm::Argument *first) {
  IRBuilder<> builder(&adapted.getEntryBlock(), adapted.getEntryBlock().begin());
  AllocaInst *value = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), passing.size));
  value->setAlignment(Align(passing.alignment));
  builder.SetInsertPointPastAllocas(&adapted);
  builder.CreateMemSet(value, builder.getInt8(0), passing.size, value->getAlign());
  const auto copyAll = [&] {
    for (const auto [index, lanes] : enumerate(passing.lanes))
      copyLanes(builder, passing.kind, first + index, value, lanes);
  };
  if (passing.kind == Kind::Combined) {
    builder.CreateStore(first, value);
    builder.CreateStore(first + 1, addressIn(builder, value, addressBytes));
  } else if (passing.kind == Kind::Inputs) {
    copyAll();
  } else {
    for (BasicBlock &block : adapted) {
      if (!isa<ReturnInst>(block.getTerminator())) continue;
      builder.SetInsertPoint(block.getTerminator());
      copyAll();
    }
  }
  if (!passing.isIndirect) return value;
  builder.SetInsertPointPastAllocas(&adapted);
  AllocaInst *address = builder.CreateAlloca(value->getType());
  builder.CreateStore(value, address);
  return address;
}

} // namespace

void adaptEntry(Function &function, ArrayRef<Passing> passings) {
  if (all_of(passings, [](const Passing &passing) { return passing.kind == Kind::Argument; })) return;
  SmallVector<Type *> types;
  std::vector<size_t> firsts(passings.size());
  for (const Kind group : {Kind::Combined, Kind::Inputs, Kind::Outputs})
    for (const auto [passing, parameter, first] : zip_equal(passings, function.args(), firsts)) {
      if (std::max(passing.kind, Kind::Combined) != group) continue;
      first = types.size();
      types.append(countOf(passing), parameter.getType());
    }

  Function *adapted = Function::Create(FunctionType::get(function.getReturnType(), types, false), function.getLinkage(),
                                       "", function.getParent());
  adapted->splice(adapted->begin(), &function);
  adapted->takeName(&function);
  adapted->setSubprogram(function.getSubprogram());
  for (const auto [passing, parameter, first] : zip_equal(passings, function.args(), firsts)) {
    llvm::Argument *own = adapted->arg_begin() + first;
    parameter.replaceAllUsesWith(passing.kind == Kind::Argument ? own : connect(*adapted, passing, own));
  }
  function.replaceAllUsesWith(adapted);
  function.eraseFromParent();
}

} // namespace unpoint::front::rust
