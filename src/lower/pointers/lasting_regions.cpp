#include "lower/pointers/lasting_regions.h"

#include "core/limits.h"
#include "ir/calls.h"
#include "ir/known_addresses.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/analysis/disclosure.h"
#include "lower/analysis/large_buffers.h"
#include "lower/analysis/persistence.h"
#include "lower/resources.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

static_assert(limit::regions.most < firstStaticRegion);

constexpr StringLiteral numberMarker = "unpoint.region_number";

SetVector<const Region *> staticsReachedFromHost(Module &module, const PointsTo &pointsTo) {
  SetVector<const Region *> found;
  for (const Instruction *instruction : ir::instructionsOf<Instruction>(module))
    if (const std::optional<MemoryAccess> access = accessAt(*instruction);
        access && pointsTo.mayComeFromHost(*access->pointer))
      found.insert_range(make_filter_range(pointsTo.targetsOf(*access->pointer, access->writes), isStaticRegion));
  return found;
}

void numberStatics(ArrayRef<const Region *> escaping, Context &context) {
  std::map<StringRef, const Region *> byName;
  for (const Region *region : make_filter_range(escaping, isStaticRegion))
    if (region->object->hasName()) byName.emplace(region->object->getName(), region); // else it is a pass's own
  const std::vector<uint32_t> &numbers = context.specialization.regionNumbers;
  if (!numbers.empty() && numbers.size() != byName.size())
    return context.diagnostics.error({}, concat("the kernel needs ", byName.size(), " region numbers"));
  for (const auto &[name, region] : byName) {
    const auto index = static_cast<uint32_t>(context.layout.lastingRegions.size());
    setHighWord(cast<GlobalObject>(*region->object), firstStaticRegion + (numbers.empty() ? index : numbers[index]));
    context.layout.lastingRegions.push_back(name.str());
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

} // namespace

bool numberLastingRegions(Module &module, Context &context) {
  if (!context.specialization.isPersistent) return false;
  const PointsTo &pointsTo = context.analyses.pointsTo(module);
  const auto buffers =
      to_vector(make_filter_range(make_pointer_range(pointsTo.regions.buffers()), [&](const Region *buffer) {
        return argumentOf(*buffer, context.signature).has_value();
      }));
  SetVector<const Region *> escaping = disclosedRegions(module, pointsTo);
  escaping.insert_range(pointsTo.storedRegions());
  escaping.insert_range(staticsReachedFromHost(module, pointsTo));
  if (const GlobalVariable *known = module.getNamedGlobal(ir::knownAddresses))
    ir::forEachGlobalIn(*known->getInitializer(),
                        [&](const GlobalValue &it) { escaping.insert(pointsTo.regions.of(it)); });
  const auto escapes = [&](const Region *region) { return escaping.contains(region); };
  if (any_of(buffers, escapes) || (!buffers.empty() && usesHostPointers(module, pointsTo))) {
    if (hasLargeBuffers(module))
      context.diagnostics.error(context.signature.position,
                                concat('\'', context.signature.name,
                                       "' keeps or follows the addresses of buffers, so each must fit in a binding"));
    for (const Region *buffer : buffers) setHighWord(cast<GlobalObject>(*buffer->object), 0);
    addTableOfNumbers(context);
  }
  numberStatics(escaping.getArrayRef(), context);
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
