#include "lower/pointers/lasting_regions.h"

#include "core/limits.h"
#include "ir/calls.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/analysis/disclosure.h"
#include "lower/analysis/persistence.h"
#include "lower/pointers/merge_regions.h"
#include "lower/resources.h"

#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

static_assert(limit::regions.most < firstStaticRegion);

constexpr StringLiteral numberMarker = "unpoint.region_number";

/// A static, a constant or a function. What belongs to one invocation or workgroup ends with it.
bool outlastsLaunch(const Region *region) {
  const auto *variable = dyn_cast<GlobalVariable>(region->object);
  if (!variable || region->memory != ir::Memory::Private)
    return region->memory == ir::Memory::Constant || region->memory == ir::Memory::Statics;
  return ir::sharingOf(*variable) != ir::Sharing::Invocation && variable->hasInitializer() &&
         !isa<UndefValue>(variable->getInitializer());
}

/// No program can name a shadow.
bool isBufferArgument(const Region &region, const Signature &signature) {
  if (region.memory != ir::Memory::Buffer) return false;
  const std::optional<ir::Resource> resource = ir::resourceOf(cast<GlobalVariable>(*region.object));
  return resource && resource->kind == ir::Resource::Kind::Argument && !signature.arguments[resource->index].shadow();
}

void setHighWord(const Region &region, uint32_t word) {
  LLVMContext &llvm = region.object->getContext();
  setNote(*region.object, highWordKey,
          MDNode::get(llvm, ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(llvm), word))));
}

uint32_t firstRegionOf(const Context &context) { return firstStaticRegion + context.specialization.firstRegion; }

void numberStatics(ArrayRef<const Region *> escaping, Context &context) {
  std::multimap<std::string, const Region *> byContent;
  for (const Region *region : make_filter_range(escaping, outlastsLaunch))
    byContent.emplace(concat(membersOf(*region->object), ' ', region->size, '\n'), region);
  std::string all;
  for (const auto &[content, region] : byContent) {
    setHighWord(*region, firstRegionOf(context) + context.layout.lastingRegions++);
    all += content;
  }
  context.layout.lastingDigest = xxh3_64bits(all);
}

/// Comparing or subtracting two addresses as integers gets the check that `lowerPointers` gives a comparison of
/// pointers.
void guardIntegers(Module &module, const PointsTo &pointsTo) {
  SmallVector<std::tuple<Instruction *, Value *, Value *>> found;
  for (Instruction *instruction : ir::instructionsOf<Instruction>(module)) {
    if (!isa<ICmpInst>(instruction) && !is_contained({Instruction::Sub, Instruction::Xor}, instruction->getOpcode()))
      continue;
    if (!instruction->getOperand(0)->getType()->isIntegerTy()) continue;
    Value *pointer = &originOf(*instruction->getOperand(0));
    Value *other = &originOf(*instruction->getOperand(1));
    if (!pointer->getType()->isPointerTy()) std::swap(pointer, other);
    if (pointer->getType()->isPointerTy() &&
        (other->getType() == pointer->getType() || other->getType()->isIntegerTy(64)) &&
        mayCompareForeignStatics(*pointer, *other, pointsTo))
      found.emplace_back(instruction, pointer, other);
  }
  for (const auto &[instruction, pointer, other] : found) {
    IRBuilder<> builder(instruction);
    builder.CreateICmpEQ(pointer, builder.CreateBitOrPointerCast(other, pointer->getType()));
  }
}

void addTableOfNumbers(Context &context) {
  // These serve a host that keeps no pointer.
  const auto numbers =
      to_vector(seq<uint32_t>(firstBufferRegion, firstBufferRegion + context.signature.arguments.size()));
  const ArrayRef<uint8_t> bytes = ArrayRef(reinterpret_cast<const uint8_t *>(numbers.data()), numbers.size_in_bytes());
  addInternalBuffer(
      context,
      {.role = InternalBuffer::Role::Regions, .size = static_cast<uint32_t>(bytes.size()), .init = bytes.vec()});
}

Value *isWithin(Value *word, uint32_t first, uint32_t end, IRBuilderBase &builder) {
  return builder.CreateICmpULT(builder.CreateSub(word, builder.getInt32(first)), builder.getInt32(end - first));
}

} // namespace

bool numberLastingRegions(Module &module, Context &context) {
  if (!context.specialization.isPersistent) return false;
  const PointsTo &pointsTo = context.analyses.pointsTo(module);
  const auto buffers =
      to_vector(make_filter_range(make_pointer_range(pointsTo.regions.buffers()),
                                  [&](const Region *buffer) { return isBufferArgument(*buffer, context.signature); }));
  SetVector<const Region *> escaping = disclosedRegions(module, pointsTo);
  context.layout.computesWithLastingRegions = any_of(escaping, outlastsLaunch);
  escaping.insert_range(pointsTo.storedRegions());
  const auto escapes = [&](const Region *region) { return escaping.contains(region); };
  if (any_of(buffers, escapes) || (!buffers.empty() && usesHostPointers(module, pointsTo))) {
    for (const Region *buffer : buffers) setHighWord(*buffer, 0);
    addTableOfNumbers(context);
  }
  numberStatics(escaping.getArrayRef(), context);
  guardIntegers(module, pointsTo);
  return true;
}

Value *hostNumberOf(const Region &buffer, IRBuilderBase &builder) {
  auto &variable = cast<GlobalVariable>(*buffer.object);
  FunctionCallee marker =
      variable.getParent()->getOrInsertFunction(numberMarker, builder.getInt32Ty(), builder.getInt32Ty());
  auto &function = cast<Function>(*marker.getCallee());
  function.setDoesNotAccessMemory();
  function.setDoesNotThrow();
  function.setWillReturn();
  function.setSpeculatable();
  function.addRangeRetAttr({APInt(32, firstBufferRegion), APInt(32, endOfBufferRegions)});
  return builder.CreateCall(marker, builder.getInt32(ir::resourceOf(variable).value_or(ir::Resource()).index));
}

bool mayCompareForeignStatics(const Value &one, const Value &other, const PointsTo &pointsTo) {
  const auto meets = [&](const Value &foreign, const Value &rest) {
    return pointsTo.mayComeFromHost(foreign) &&
           (pointsTo.mayComeFromHost(rest) || any_of(pointsTo.regionsOf(rest), outlastsLaunch));
  };
  return meets(one, other) || meets(other, one);
}

Value *comparesForeignStatics(Value *one, Value *other, const Context &context, IRBuilderBase &builder) {
  const uint32_t own = firstRegionOf(context);
  const auto meets = [&](Value *foreign, Value *rest) {
    Value *isOwn = isWithin(foreign, own, own + context.layout.lastingRegions, builder);
    return builder.CreateAnd({isWithin(foreign, firstStaticRegion, firstBufferRegion, builder),
                              builder.CreateNot(isOwn), isWithin(rest, 1, firstBufferRegion, builder)});
  };
  Value *either = meets(one, other);
  either = builder.CreateOr(either, meets(other, one));
  return builder.CreateAnd(either, builder.CreateICmpNE(one, other));
}

bool loadRegionNumbers(Module &module, Context &context) {
  Function *marker = module.getFunction(numberMarker);
  if (!marker) return false;
  GlobalVariable *table = nullptr;
  for (CallInst *call : ir::callsOf(*marker)) {
    if (!call->use_empty()) {
      if (!table) table = declareWordBuffer(module, "regions");
      IRBuilder<> builder(call);
      call->replaceAllUsesWith(ir::callOperation(builder, Op::Load, call->getType(), {table, call->getArgOperand(0)}));
    }
    call->eraseFromParent();
  }
  marker->eraseFromParent();
  if (!table) return true;
  const auto &internal = context.layout.internal;
  const auto index =
      std::ranges::find(internal, InternalBuffer::Role::Regions, &InternalBuffer::role) - internal.begin();
  ir::setResource(*table, {ir::Resource::Kind::Internal, static_cast<uint32_t>(index)});
  return true;
}

} // namespace unpoint::lower
