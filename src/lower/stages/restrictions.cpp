#include "lower/stages/restrictions.h"

#include "core/stages.h"
#include "core/subgroups.h"
#include "ir/markers.h"
#include "ir/memory.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "ir/textures.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral grid = "grid of workgroups", barriers = "barriers", subgroups = "subgroup operations";

/// By how the names of their functions start.
constexpr std::pair<StringLiteral, StringLiteral> lacking[] = {
    {"unpoint_global_", grid},     {"unpoint_local_", grid},      {"unpoint_group_", grid},
    {"unpoint_full_group_", grid}, {"unpoint_barrier", barriers}, {"unpoint_subgroup_", subgroups},
};

/// What a stage would need to call this function, or nothing.
StringRef needOf(const Function &function) {
  if (const std::optional<Op> op = ir::operationOf(function)) {
    if (isSubgroupOperation(*op)) return subgroups;
    if (infoOf(*op).effect == Effect::Synchronizes) return barriers;
    return infoOf(*op).shape == Shape::BuiltIn ? StringRef(grid) : "";
  }
  for (const auto &[start, need] : lacking)
    if (function.isDeclaration() && function.getName().starts_with(start)) return need;
  return "";
}

/// A body serves for calls through pointers too. It takes the position of each call that it is inlined into.
void defineAsError(Function &function, const std::string &reason) {
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  Value *result = ir::markUnsupported(builder, {reason}, function.getReturnType());
  builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
  function.setLinkage(GlobalValue::InternalLinkage);
  function.setAttributes({});
  function.addFnAttr(Attribute::AlwaysInline);
  for (User *user : function.users())
    if (auto *call = dyn_cast<CallInst>(user)) call->setAttributes({});
}

const GlobalVariable *variableOf(const CallInst &call) {
  return ir::operationCalledBy(call) && !call.arg_empty() ? dyn_cast<GlobalVariable>(call.getArgOperand(0)) : nullptr;
}

ir::Unsupported objectionToWrite(const CallInst &call, const Context &context) {
  const Signature &signature = context.signature;
  const std::string stage = stageThatCannotWrite(context);
  const std::string advice = context.target.hasWritableResources
                                 ? "pass the value on to the fragment stage, or do this in a kernel"
                                 : "only render targets can be written there";
  const GlobalVariable *buffer = variableOf(call);
  if (!buffer)
    return {concat(stage, " cannot write the texture '", signature.arguments[ir::textureOperationAt(call).texture].name,
                   '\''),
            advice};
  if (const auto resource = ir::resourceOf(*buffer); resource && resource->kind == ir::Resource::Kind::Internal) {
    const InternalBuffer::Role role = context.layout.internal[resource->index].role;
    if (role == InternalBuffer::Role::Print) return {stage + " cannot print", advice};
    if (role == InternalBuffer::Role::Statics) return {stage + " cannot write a static that invocations share", advice};
  }
  return {concat(stage, " cannot ",
                 isAtomic(*ir::operationCalledBy(call)) && ir::operationCalledBy(call) != Op::StorePart
                     ? "use atomics on"
                     : "write",
                 " the buffer '", buffer->getName().str(), '\''),
          advice};
}

} // namespace

bool refuseKernelFunctions(Module &module, Context &context) {
  if (abilitiesOf(context.signature.stage).hasWorkgroups) return false;
  for (Function &function : module)
    if (const StringRef need = needOf(function); !need.empty())
      defineAsError(function, concat("a ", nameOf(context.signature.stage), " stage has no ", need.str()));
  return true;
}

bool refuseKernelAccesses(Module &module, Context &context) {
  const Signature &signature = context.signature;
  if (abilitiesOf(signature.stage).hasWorkgroups) return false;
  const bool mayWrite = abilitiesOf(signature.stage).writesResources && context.target.hasWritableResources;
  for (CallInst *call : ir::instructionsOf<CallInst>(module)) {
    const GlobalVariable *variable = variableOf(*call);
    if (variable && ir::memoryOf(*variable) == ir::Memory::Workgroup)
      ir::replaceWithUnsupported(*call, {concat("a ", nameOf(signature.stage), " stage has no workgroup memory")});
    else if (!mayWrite && writesResource(*call))
      ir::replaceWithUnsupported(*call, objectionToWrite(*call, context));
  }
  return true;
}

std::string stageThatCannotWrite(const Context &context) {
  const Stage stage = context.signature.stage;
  return concat("a ", nameOf(stage), " stage",
                abilitiesOf(stage).writesResources ? concat(" in ", context.target.name) : "");
}

bool writesResource(const CallInst &call) {
  const std::optional<Op> op = ir::operationCalledBy(call);
  if (!op || (op != Op::Store && !isAtomic(*op))) return op == Op::TextureWrite;
  const GlobalVariable *variable = variableOf(call);
  return variable && ir::memoryOf(*variable) == ir::Memory::Buffer;
}

} // namespace unpoint::lower
