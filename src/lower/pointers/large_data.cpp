#include "lower/pointers/large_data.h"

#include "ir/locals.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/resources.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr uint64_t maxInlineWords = 256;

uint64_t wordsIn(const GlobalVariable *array) { return array->getValueType()->getArrayNumElements(); }

/// The initialized arrays that do not fit.
SmallVector<GlobalVariable *> chooseArrays(Module &module) {
  std::multimap<uint64_t, GlobalVariable *> bySize;
  for (GlobalVariable &global : module.globals())
    if (!global.use_empty() && global.hasInitializer() && global.getValueType()->isArrayTy() &&
        !isa<UndefValue>(global.getInitializer()))
      bySize.emplace(wordsIn(&global), &global);
  SmallVector<GlobalVariable *> arrays;
  uint64_t total = 0;
  for (const auto &[words, array] : bySize)
    if ((total += words) > maxInlineWords) arrays.push_back(array);
  return arrays;
}

class Mover {
public:
  explicit Mover(Module &module) : builder(module.getContext()), entry(ir::entryOf(module)) {
    buffer = declareWordBuffer(module, "constants");
  }

  void move(GlobalVariable &array) {
    const auto *data = dyn_cast<ConstantDataArray>(array.getInitializer()); // null if all are zero
    const auto start = static_cast<uint32_t>(bytes.size() / 4);
    if (data) append_range(bytes, data->getRawDataValues());
    Type *element = array.getValueType()->getArrayElementType();
    const auto initialValue = [&](Value *index) -> Value * {
      if (!data) return Constant::getNullValue(element);
      if (start) index = builder.CreateAdd(index, builder.getInt32(start));
      return builder.CreateBitCast(ir::callOperation(builder, Op::Load, builder.getInt32Ty(), {buffer, index}),
                                   element);
    };

    if (array.isConstant()) {
      for (User *user : to_vector(array.users())) {
        auto *load = cast<CallInst>(user);
        builder.SetInsertPoint(load);
        load->replaceAllUsesWith(initialValue(load->getArgOperand(1)));
        load->eraseFromParent();
      }
      return array.eraseFromParent();
    }
    const auto [body, index] = SplitBlockAndInsertSimpleForLoop(builder.getInt32(wordsIn(&array)),
                                                                entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.SetInsertPoint(body);
    ir::callOperation(builder, Op::Store, builder.getVoidTy(), {&array, index, initialValue(index)});
    array.setInitializer(UndefValue::get(array.getValueType()));
  }

  void finish(Context &context) {
    if (bytes.empty()) return buffer->eraseFromParent();
    const auto size = static_cast<uint32_t>(bytes.size());
    ir::setResource(
        *buffer,
        addInternalBuffer(context, {.role = InternalBuffer::Role::Constants, .size = size, .init = std::move(bytes)}));
  }

private:
  IRBuilder<> builder;
  Function &entry;
  GlobalVariable *buffer;
  std::vector<uint8_t> bytes;
};

} // namespace

bool moveLargeData(Module &module, Context &context) {
  const SmallVector<GlobalVariable *> arrays = chooseArrays(module);
  if (arrays.empty()) return false;
  ir::gatherFixedAllocas(ir::entryOf(module));
  Mover mover(module);
  for (GlobalVariable *array : arrays) mover.move(*array);
  mover.finish(context);
  return true;
}

} // namespace unpoint::lower
