#include "lower/pointers/relative_tables.h"

#include "ir/reachable.h"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr uint64_t entryBytes = 4;

/// Null unless every entry is the distance to something.
GlobalVariable *defineAddresses(GlobalVariable &distances, const CallInst &load) {
  const DataLayout &layout = load.getDataLayout();
  SmallVector<Constant *> addresses;
  for (uint64_t at = 0; at < layout.getTypeAllocSize(distances.getValueType()); at += entryBytes) {
    Value *offset = ConstantInt::get(load.getArgOperand(1)->getType(), at);
    Value *address =
        simplifyBinaryIntrinsic(Intrinsic::load_relative, load.getType(), &distances, offset, layout, &load);
    if (!address) return nullptr;
    addresses.push_back(cast<Constant>(address));
  }
  Constant *contents = ConstantArray::get(ArrayType::get(load.getType(), addresses.size()), addresses);
  return new GlobalVariable(*distances.getParent(), contents->getType(), true, GlobalValue::InternalLinkage, contents,
                            distances.getName());
}

} // namespace

bool expandRelativeTables(Module &module, Context & /*context*/) {
  DenseMap<GlobalVariable *, GlobalVariable *> tables;
  for (IntrinsicInst *load : ir::instructionsOf<IntrinsicInst>(module)) {
    if (load->getIntrinsicID() != Intrinsic::load_relative) continue;
    auto *distances = dyn_cast<GlobalVariable>(load->getArgOperand(0));
    if (!distances || !distances->hasInitializer()) continue;
    GlobalVariable *&addresses = tables[distances];
    if (!addresses) addresses = defineAddresses(*distances, *load);
    if (!addresses) continue;
    IRBuilder<> builder(load);
    Value *index = builder.CreateLShr(load->getArgOperand(1), Log2_64(entryBytes));
    load->replaceAllUsesWith(
        builder.CreateLoad(load->getType(), builder.CreateInBoundsGEP(load->getType(), addresses, index)));
    load->eraseFromParent();
  }
  return !tables.empty();
}

} // namespace unpoint::lower
