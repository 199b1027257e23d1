#include "front/host_variables.h"

#include "abi/records.h"
#include "front/normalize.h"
#include "ir/known_addresses.h"
#include "ir/markers.h"
#include "ir/reachable.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace unpoint::front {
namespace {

void refuseUses(ArrayRef<Constant *> arrays) {
  convertUsersOfConstantsToInstructions(arrays);
  for (Constant *array : arrays)
    for (User *user : array->users())
      if (auto *instruction = dyn_cast<Instruction>(user); instruction && !isa<PHINode>(instruction)) {
        IRBuilder<> builder(instruction);
        // A cast that was a constant has no position.
        if (!instruction->getDebugLoc() && instruction->hasOneUse())
          builder.SetCurrentDebugLocation(instruction->user_back()->getDebugLoc());
        ir::markUnsupported(builder,
                            {"the size of this shared array is not known", "give it with --dynamic-shared BYTES"});
      }
}

bool callsIndirectly(const GlobalValue *global) {
  const auto *function = dyn_cast<Function>(global);
  return function && any_of(instructions(*function), [](const Instruction &instruction) {
           return isa<CallBase>(instruction) && cast<CallBase>(instruction).isIndirectCall();
         });
}

/// Lists the functions whose addresses are taken, and the places in tables of them that objects point to.
void listKnownAddresses(Module &module) {
  PointerType *pointer = PointerType::getUnqual(module.getContext());
  SmallVector<Constant *> addresses;
  for (Function &function : module)
    if (!function.isDeclaration() && function.hasAddressTaken()) addresses.push_back(&function);
  for (GlobalVariable &table : module.globals()) {
    bool listsFunctions = false;
    if (table.isConstant() && table.hasInitializer())
      ir::forEachGlobalIn(*table.getInitializer(), [&](const GlobalValue &it) { listsFunctions |= isa<Function>(it); });
    if (!listsFunctions) continue;
    addresses.push_back(&table);
    for (User *user : table.users())
      if (isa<ConstantExpr>(user) && user->getType()->isPointerTy()) addresses.push_back(cast<Constant>(user));
  }
  for (Constant *&address : addresses) address = ConstantExpr::getPointerCast(address, pointer);
  Constant *list = ConstantArray::get(ArrayType::get(pointer, addresses.size()), addresses);
  new GlobalVariable(module, list->getType(), true, GlobalValue::InternalLinkage, list, ir::knownAddresses);
}

void addVariable(Signature &signature, const GlobalVariable &variable) {
  std::string spelling = "void *";
  Data data;
  if (variable.hasAttribute(hostVariableTypeMark))
    encoding::Decoder{fromHex(variable.getAttribute(hostVariableTypeMark).getValueAsString())}(spelling, data);
  data.type.size = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
  addBuffer(signature, variable.getAttribute(hostVariableMark).getValueAsString().str(),
            {.element = std::move(data), .variable = variable.getName().str()}, std::move(spelling));
}

} // namespace

void noteHostVariableType(GlobalVariable &variable, const std::string &spelling, const Data &data) {
  variable.addAttribute(hostVariableTypeMark, toHex(encoding::encode(spelling, data)));
}

void addBuffer(Signature &signature, std::string name, BufferArgument buffer, std::string type) {
  signature.arguments.push_back({unusedArgumentName(signature, std::move(name)), std::move(type), std::move(buffer)});
}

void defineDynamicShared(Module &module, const Specialization &specialization) {
  SmallVector<Constant *> arrays;
  for (GlobalVariable &variable : module.globals())
    if (variable.isDeclaration() && isWorkgroupSpace(module.getTargetTriple(), variable.getAddressSpace()))
      arrays.push_back(&variable);
  if (arrays.empty()) return;
  if (!specialization.dynamicSharedBytes) refuseUses(arrays);
  constexpr Align alignment = Align::Constant<16>();
  Type *type = ArrayType::get(Type::getInt8Ty(module.getContext()),
                              alignTo(std::max(specialization.dynamicSharedBytes.value_or(0), 1U), alignment));
  auto &first = cast<GlobalVariable>(*arrays.front());
  first.replaceInitializer(UndefValue::get(type));
  first.setAlignment(alignment);
  for (Constant *other : drop_begin(arrays)) {
    other->replaceAllUsesWith(&first);
    cast<GlobalVariable>(other)->eraseFromParent();
  }
}

void addHostVariables(Module &module, std::span<Kernel> kernels, const Specialization &specialization) {
  const auto isMarked = [](const GlobalVariable &variable) { return variable.hasAttribute(hostVariableMark); };
  const bool hasAny = any_of(module.globals(), isMarked);
  for (auto &[symbol, signature] : kernels) {
    Function *kernel = module.getFunction(symbol);
    ir::GlobalSet reached;
    if (kernel && (hasAny || kernel->hasFnAttribute(callsForeignMark))) ir::addReachable(*kernel, reached);
    if (any_of(reached, callsIndirectly) && kernel->hasFnAttribute(callsForeignMark)) {
      if (!module.getNamedGlobal(ir::knownAddresses)) listKnownAddresses(module);
      kernel->addFnAttr(ir::knownAddresses);
      ir::addReachable(*module.getNamedGlobal(ir::knownAddresses), reached);
    }
    for (const GlobalVariable &variable : make_filter_range(module.globals(), isMarked))
      if (reached.contains(&variable)) addVariable(signature, variable);
    for (const uint32_t index : specialization.addressArguments)
      if (index < signature.arguments.size() && signature.arguments[index].kind() == Argument::Kind::Buffer)
        signature.arguments[index].form = addressArgument();
    for (uint32_t spare = 0; spare < specialization.spareBuffers; ++spare)
      addBuffer(signature, "spare", {.variable = ""});
  }
}

} // namespace unpoint::front
