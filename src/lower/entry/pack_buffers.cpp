#include "lower/entry/pack_buffers.h"

#include "ir/operations.h"
#include "lower/resources.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr uint32_t wordBytes = 4;

struct Member {
  uint32_t argument;
  GlobalVariable *variable; ///< null if nothing uses it
};

bool isStorageBuffer(ir::Resource resource, const Context &context) {
  if (resource.kind == ir::Resource::Kind::Internal) return true;
  if (resource.kind == ir::Resource::Kind::Parameters)
    return context.layout.parameters->kind == ParameterBlock::Kind::Storage;
  if (resource.kind != ir::Resource::Kind::Argument) return false;
  const Argument &argument = context.signature.arguments[resource.index];
  return argument.kind() == Argument::Kind::Buffer && !argument.isUniform();
}

Op operationOf(const User *access) { return ir::operationCalledBy(*access).value_or(Op::Call); }

/// A pack is an array of words.
bool movesOnlyWords(const GlobalVariable &variable) {
  const auto isPlain = [](const User *access) {
    const Op op = operationOf(access);
    return op >= Op::Load && op <= Op::AtomicCompareExchange;
  };
  return variable.getValueType()->getArrayElementType()->getScalarSizeInBits() == 8 * wordBytes &&
         all_of(variable.users(), isPlain);
}

bool isWritten(const GlobalVariable *variable) {
  return variable && any_of(variable->users(), [](const User *access) {
           return !is_contained({Op::Load, Op::ArrayLength}, operationOf(access));
         });
}

/// Sends the accesses of one member to its pack.
class Redirector {
public:
  Redirector(GlobalVariable &pack, GlobalVariable &member, uint32_t place)
      : pack(pack), place(place), builder(pack.getContext()) {
    if (const auto *vector = dyn_cast<FixedVectorType>(member.getValueType()->getArrayElementType()))
      lanes = vector->getNumElements();
  }

  void redirect(CallInst &access) {
    builder.SetInsertPoint(&access);
    const Op op = operationOf(&access);
    if (op == Op::ArrayLength) {
      Value *bytes = builder.CreateAdd(load(builder.getInt32(2 * place + 1)), builder.getInt32(wordBytes - 1));
      access.replaceAllUsesWith(builder.CreateLShr(bytes, Log2_32(wordBytes * lanes)));
    } else if (op == Op::Load) {
      access.replaceAllUsesWith(loadAs(access.getType(), firstWordOf(access, access.arg_size())));
    } else if (op == Op::Store) {
      store(access.getArgOperand(access.arg_size() - 1), firstWordOf(access, access.arg_size() - 1));
    } else {
      const uint32_t unit =
          op == Op::StorePart ? access.getArgOperand(2)->getType()->getIntegerBitWidth() / 8 : wordBytes;
      access.setArgOperand(0, &pack);
      access.setArgOperand(1, builder.CreateAdd(access.getArgOperand(1), startIn(unit)));
      return;
    }
    access.eraseFromParent();
  }

private:
  Value *load(Value *word) { return ir::callOperation(builder, Op::Load, builder.getInt32Ty(), {&pack, word}); }
  Value *after(Value *word, uint32_t count) { return count ? builder.CreateAdd(word, builder.getInt32(count)) : word; }

  /// The member's offset in units of so many bytes. Each function reads it once.
  Value *startIn(uint32_t unit) {
    Function *function = builder.GetInsertBlock()->getParent();
    Value *&start = starts[{function, unit}];
    if (start) return start;
    const IRBuilderBase::InsertPointGuard back(builder);
    builder.SetInsertPoint(function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    start = load(builder.getInt32(2 * place));
    return start = unit > 1 ? builder.CreateLShr(start, Log2_32(unit)) : start;
  }

  /// Its path is an element, and perhaps a lane.
  Value *firstWordOf(const CallInst &access, unsigned endOfPath) {
    Value *word = access.getArgOperand(1);
    if (lanes > 1) word = builder.CreateShl(word, Log2_32(lanes));
    if (endOfPath > 2) word = builder.CreateAdd(word, access.getArgOperand(2));
    return builder.CreateAdd(word, startIn(wordBytes));
  }

  Value *loadAs(Type *type, Value *word) {
    if (!type->isStructTy()) return builder.CreateBitCast(load(word), type);
    Value *whole = PoisonValue::get(type);
    for (const auto [lane, part] : enumerate(type->subtypes()))
      whole = builder.CreateInsertValue(whole, loadAs(part, after(word, lane)), lane);
    return whole;
  }

  void store(Value *value, Value *word) {
    if (!value->getType()->isStructTy()) {
      ir::callOperation(builder, Op::Store, builder.getVoidTy(),
                        {&pack, word, builder.CreateBitCast(value, builder.getInt32Ty())});
      return;
    }
    for (const unsigned lane : seq(value->getType()->getStructNumElements())) {
      Value *part = FindInsertedValue(value, lane);
      store(part ? part : builder.CreateExtractValue(value, lane), after(word, lane));
    }
  }

  GlobalVariable &pack;
  uint32_t place;
  uint32_t lanes = 1;
  IRBuilder<> builder;
  DenseMap<std::pair<Function *, uint32_t>, Value *> starts;
};

/// The pack takes the binding of its first member.
void pack(ArrayRef<Member> members, StringRef name, Module &module, Context &context) {
  const uint32_t first = members.front().argument;
  GlobalVariable *words = declareWordBuffer(module, name);
  for (const auto [place, member] : enumerate(members)) {
    if (member.variable) {
      Redirector redirector(*words, *member.variable, place);
      for (User *access : to_vector(member.variable->users())) redirector.redirect(*cast<CallInst>(access));
      member.variable->eraseFromParent();
    }
    if (place) std::erase(context.resources, ir::Resource{ir::Resource::Kind::Argument, member.argument});
    for (Placement &placement : context.layout.placements)
      if (auto *buffer = std::get_if<BufferPlacement>(&placement.form);
          buffer && buffer->owner == member.argument && !buffer->packIndex) {
        buffer->owner = first;
        buffer->packIndex = place;
      }
  }
  ir::setResource(*words, {ir::Resource::Kind::Argument, first});
}

} // namespace

bool packBuffers(Module &module, Context &context) {
  const auto isCounted = [&](ir::Resource resource) { return isStorageBuffer(resource, context); };
  size_t count = count_if(context.resources, isCounted);
  const size_t most = context.options.maxBuffers.value_or(count);
  if (count <= most) return false;

  std::vector<Member> read, written;
  for (const ir::Resource resource : make_filter_range(context.resources, isCounted)) {
    // An address leads past the bindings.
    if (resource.kind != ir::Resource::Kind::Argument || context.target.has(Feature::Addresses)) continue;
    const Argument &argument = context.signature.arguments[resource.index];
    GlobalVariable *variable = variableFor(module, resource);
    if (!argument.fixedBinding && !argument.pointer() && (!variable || movesOnlyWords(*variable)))
      (isWritten(variable) ? written : read).push_back({resource.index, variable});
  }
  // The host has to copy what is only read just one way.
  for (const auto &[members, name] : {std::pair(&read, "packed_inputs"), {&written, "packed_outputs"}}) {
    const size_t size = std::min(members->size(), count - most + 1);
    if (size < 2) continue;
    pack(ArrayRef(*members).take_back(size), name, module, context);
    count -= size - 1;
  }
  if (count > most)
    context.diagnostics.error(context.signature.position,
                              concat('\'', context.signature.name, "' needs ", count,
                                     " storage buffers even with its arguments packed, and --max-buffers allows ",
                                     most));
  return true;
}

} // namespace unpoint::lower
