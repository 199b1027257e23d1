#include "lower/subgroups/link_subgroups.h"

#include "core/subgroups.h"
#include "ir/library.h"
#include "ir/memory.h"
#include "ir/operations.h"
#include "lower/subgroups/plan.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral linkedMark = "unpoint.subgroups";
constexpr StringLiteral votesMark = "unpoint.lane_votes";

void defineConstant(Module &module, StringRef name, uint32_t value) {
  GlobalVariable *variable = module.getNamedGlobal(name);
  if (!variable) return;
  variable->setInitializer(ConstantInt::get(variable->getValueType(), value));
  variable->setLinkage(GlobalValue::InternalLinkage);
}

GlobalVariable *defineWorkgroupArray(Module &module, const std::string &symbol, const std::string &name,
                                     uint64_t words) {
  GlobalVariable *declared = module.getNamedGlobal(symbol);
  if (!declared) return nullptr;
  Type *type = ArrayType::get(Type::getInt32Ty(module.getContext()), words);
  auto *array = new GlobalVariable(module, type, false, GlobalValue::ExternalLinkage, nullptr, name);
  array->setAlignment(Align(4));
  ir::setMemory(*array, ir::Memory::Workgroup);
  declared->replaceAllUsesWith(array);
  declared->eraseFromParent();
  return array;
}

/// Whether the device may multiply matrices. Each must be held by whole subgroups of the device's, with no lane idle.
bool usesDeviceMatrices(const Context &context, const SubgroupPlan &plan) {
  const auto [x, y, z] = context.signature.workgroupSize;
  // The operation has no derivative.
  return context.target.has(Feature::Matrices) && context.specialization.derivatives.empty() &&
         plan.lanes == matrixLanes && plan.deviceLanes > 1 && plan.deviceLanes <= matrixLanes &&
         x * y * z % matrixLanes == 0;
}

void definePlan(Module &module, const Context &context, const SubgroupPlan &plan) {
  defineConstant(module, "unpoint.plan.lanes", plan.lanes);
  defineConstant(module, "unpoint.plan.device_lanes", plan.deviceLanes);
  // The device would also count the invocations beyond an exact grid.
  defineConstant(module, "unpoint.plan.device_counts",
                 plan.isNative() && !context.specialization.exactGrid &&
                     (context.target.numbersSubgroups || !plan.isOrdered));
  const bool multiplies = usesDeviceMatrices(context, plan);
  const bool knowsLayout = context.target.knowsMatrixLayout;
  defineConstant(module, "unpoint.plan.multiplies_floats", multiplies && knowsLayout && plan.isNative());
  defineConstant(module, "unpoint.plan.multiplies_halves",
                 multiplies && !knowsLayout && context.target.has(Feature::F16));

  constexpr uint32_t wordsOfLane = 4;
  const auto [x, y, z] = context.signature.workgroupSize;
  // A lane may read from one that a last, partial subgroup lacks.
  const uint64_t slots = alignTo(uint64_t{x} * y * z, std::max(plan.lanes, 1U));
  for (uint32_t word = 0; word < wordsOfLane; ++word)
    defineWorkgroupArray(module, concat("unpoint.plan.words.", word), concat("lane_word", word), slots);
  if (GlobalVariable *bits = defineWorkgroupArray(module, "unpoint.plan.bits", "lane_bits", divideCeil(slots, 32)))
    bits->addAttribute(votesMark);
  defineWorkgroupArray(module, "unpoint.plan.missed", "missed_lanes", divideCeil(slots, 32));
}

/// The library declares operations as plain functions, without the attributes that tell LLVM what they may do.
void redeclareOperations(Module &module) {
  SmallVector<std::pair<Function *, Op>> operations;
  for (Function &function : module)
    if (const std::optional<Op> op = ir::operationOf(function); op && isSubgroupOperation(*op))
      operations.emplace_back(&function, *op);
  for (const auto &[function, op] : operations) {
    function->setName("");
    for (User *user : function->users()) {
      auto *call = cast<CallInst>(user);
      call->setAttributes({});
      if (call->hasName()) call->setName(isSubgroupInput(op) ? "" : infoOf(op).name.substr(std::size("subgroup")));
    }
    function->replaceAllUsesWith(ir::declareOperation(module, op, function->getFunctionType()));
    function->eraseFromParent();
  }
}

} // namespace

bool callsSubgroupLibrary(const Module &module) {
  return any_of(module, [](const Function &function) {
    return function.isDeclaration() && !function.use_empty() && function.getName().starts_with("unpoint_subgroup_");
  });
}

bool linkSubgroups(Module &module, Context &context) {
  if (!callsSubgroupLibrary(module)) return false;
  const SubgroupPlan plan(context);
  context.layout.subgroupSize = plan.lanes;
  ir::linkLibrary(module, "lib/subgroups.bc");
  definePlan(module, context, plan);
  redeclareOperations(module);
  module.getOrInsertNamedMetadata(linkedMark);
  return true;
}

bool holdsLaneVotes(const Value &variable) {
  return isa<GlobalVariable>(variable) && cast<GlobalVariable>(variable).hasAttribute(votesMark);
}

bool usesSubgroups(const Module &module) { return module.getNamedMetadata(linkedMark) != nullptr; }

} // namespace unpoint::lower
