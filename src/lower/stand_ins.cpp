#include "lower/stand_ins.h"

#include "core/roles.h"
#include "core/text.h"
#include "lower/resources.h"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr StringLiteral standInMark = "unpoint.stand_in";

Constant *replacementFor(uint32_t argument, Module &module, Context &context) {
  // No value comes from a texture's, so any memory that is as long will do.
  if (context.signature.arguments[argument].kind() == Argument::Kind::Texture)
    return variableFor(module, {ir::Resource::Kind::Argument, shadowOf(argument, context.signature).value_or(0)});
  GlobalVariable *block = reserveParameters(module, context, usedParameterBytes(context.signature, context.layout));
  Type *offset = Type::getInt64Ty(module.getContext());
  return ConstantExpr::getInBoundsGetElementPtr(
      Type::getInt8Ty(module.getContext()), block,
      ConstantInt::get(offset, context.layout.placements[argument].value().offset));
}

} // namespace

std::optional<uint32_t> shadowOf(uint32_t argument, const Signature &signature) {
  for (const auto [index, other] : enumerate(signature.arguments))
    if (const std::optional<Shadow> shadow = other.shadow(); shadow && shadow->argument == argument) return index;
  return std::nullopt;
}

GlobalVariable *standInFor(uint32_t argument, Module &module, const Context &context) {
  for (GlobalVariable &variable : module.globals())
    if (argumentOfStandIn(variable) == argument) return &variable;
  const Argument &original = context.signature.arguments[argument];
  const bool isValue = original.kind() == Argument::Kind::Value;
  GlobalVariable *standIn = declareMemory(module, isValue ? ir::Memory::Parameters : ir::Memory::Buffer,
                                          isValue ? alignTo(original.data().size(), 4) : 0, original.name);
  // The optimizer must assume no more than the value's place in the parameter block has.
  if (isValue) standIn->setAlignment(Align(std::max(original.data().alignment, 4U)));
  standIn->addAttribute(standInMark, concat(argument));
  return standIn;
}

std::optional<uint32_t> argumentOfStandIn(const GlobalVariable &variable) {
  uint32_t argument = 0;
  if (variable.getAttribute(standInMark).getValueAsString().getAsInteger(10, argument)) return std::nullopt;
  return argument;
}

bool removeStandIns(Module &module, Context &context) {
  bool changed = false;
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    const std::optional<uint32_t> argument = argumentOfStandIn(variable);
    if (!argument) continue;
    variable.replaceAllUsesWith(replacementFor(*argument, module, context));
    variable.eraseFromParent();
    changed = true;
  }
  return changed;
}

} // namespace unpoint::lower
