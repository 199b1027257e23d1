#include "lower/pointers/lasting_regions.h"

#include "core/limits.h"
#include "ir/calls.h"
#include "ir/operations.h"
#include "ir/reachable.h"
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

/// The optimizer makes these of comparisons of pointers.
void compareAsPointers(Module &module, const PointsTo &pointsTo) {
  SmallVector<std::pair<ICmpInst *, unsigned>> found;
  for (ICmpInst *comparison : ir::instructionsOf<ICmpInst>(module)) {
    if (!comparison->isEquality() || !comparison->getOperand(0)->getType()->isIntegerTy(64)) continue;
    for (const unsigned side : {0, 1}) {
      const auto *address = dyn_cast<PtrToIntOperator>(comparison->getOperand(side));
      if (!address ||
          !mayCompareForeignStatics(*address->getPointerOperand(), *comparison->getOperand(1 - side), pointsTo))
        continue;
      found.emplace_back(comparison, side);
      break;
    }
  }
  for (const auto &[comparison, side] : found) {
    Value *pointer = cast<PtrToIntOperator>(comparison->getOperand(side))->getPointerOperand();
    comparison->setOperand(
        1 - side, IRBuilder<>(comparison).CreateIntToPtr(comparison->getOperand(1 - side), pointer->getType()));
    comparison->setOperand(side, pointer);
  }
}

Value *isWithin(Value *word, uint32_t first, uint32_t end, IRBuilderBase &builder) {
  return builder.CreateICmpULT(builder.CreateSub(word, builder.getInt32(first)), builder.getInt32(end - first));
}

} // namespace

bool numberLastingRegions(Module &module, Context &context) {
  if (!context.specialization.isPersistent) return false;
  const PointsTo &pointsTo = context.analyses.pointsTo(module);
  const auto escaping = pointsTo.escapingRegions();
  const bool takesPointers = any_of(ir::instructionsOf<Instruction>(module), [&](const Instruction *instruction) {
    return instruction->getType()->isPointerTy() && pointsTo.mayComeFromHost(*instruction);
  });
  if (escaping.empty() && !takesPointers) return false;

  for (const Region &buffer : pointsTo.regions.buffers())
    if (isBufferArgument(buffer, context.signature) && (takesPointers || is_contained(escaping, &buffer)))
      setHighWord(buffer, 0);
  numberStatics(escaping, context);
  compareAsPointers(module, pointsTo);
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

  // These serve a host that keeps no pointer.
  const auto numbers =
      to_vector(seq<uint32_t>(firstBufferRegion, firstBufferRegion + context.signature.arguments.size()));
  const ArrayRef<uint8_t> bytes = ArrayRef(reinterpret_cast<const uint8_t *>(numbers.data()), numbers.size_in_bytes());
  ir::setResource(*table, addInternalBuffer(context, {.role = InternalBuffer::Role::Regions,
                                                      .size = static_cast<uint32_t>(bytes.size()),
                                                      .init = bytes.vec()}));
  return true;
}

} // namespace unpoint::lower
