#include "front/air/dialect.h"

#include "core/stages.h"
#include "front/air/intrinsics.h"
#include "front/air/stages.h"
#include "front/normalize.h"
#include "ir/calls.h"
#include "ir/library.h"
#include "ir/reachable.h"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace unpoint::front::air {
namespace {

constexpr Align wordAlignment = Align::Constant<4>();

Align trueAlignment(Align claimed, Type *type, const Value &pointer, const DataLayout &layout) {
  if (pointer.getType()->getPointerAddressSpace() == 0) return claimed;
  return std::min({claimed, wordAlignment, layout.getABITypeAlign(type->getScalarType())});
}

void relaxAlignment(Instruction &instruction) {
  if (instruction.isAtomic()) return;
  if (isa<LoadInst, StoreInst>(instruction)) {
    setLoadStoreAlignment(&instruction,
                          trueAlignment(getLoadStoreAlignment(&instruction), getLoadStoreType(&instruction),
                                        *getLoadStorePointerOperand(&instruction), instruction.getDataLayout()));
  }
  if (auto *fill = dyn_cast<MemIntrinsic>(&instruction); fill && fill->getDestAddressSpace())
    fill->setDestAlignment(std::min(fill->getDestAlign().valueOrOne(), wordAlignment));
  if (auto *copy = dyn_cast<MemTransferInst>(&instruction); copy && copy->getSourceAddressSpace())
    copy->setSourceAlignment(std::min(copy->getSourceAlign().valueOrOne(), wordAlignment));
}

AttributeList withoutPromises(LLVMContext &context, AttributeList attributes) {
  constexpr Attribute::AttrKind promises[] = {Attribute::NoAlias,   Attribute::NonNull, Attribute::Dereferenceable,
                                              Attribute::Alignment, Attribute::NoUndef, Attribute::NoFPClass};
  // Such as "no-infs-fp-math".
  AttributeMask settings;
  for (const Attribute &attribute : attributes.getFnAttrs())
    if (attribute.isStringAttribute()) settings.addAttribute(attribute);
  return ir::withoutAttributes(context, attributes, promises).removeFnAttributes(context, settings);
}

void dropPromisesOf(Instruction &instruction) {
  instruction.setAAMetadata(AAMDNodes());
  instruction.setMetadata(LLVMContext::MD_invariant_load, nullptr);
  relaxAlignment(instruction);
  if (isa<FPMathOperator>(instruction)) {
    instruction.setHasNoInfs(false);
    // Exact comparisons cost more, and Apple's compiler has folded those that test for NaN already.
    if (!isa<FCmpInst>(instruction)) instruction.setHasNoNaNs(false);
  }
  if (auto *call = dyn_cast<CallInst>(&instruction); call && !isa<IntrinsicInst>(call))
    call->setAttributes(withoutPromises(call->getContext(), call->getAttributes()));
}

Value *valueOf(const llvm::Argument &parameter, const Origin &origin, const Signature &entry, Function &kernel,
               IRBuilderBase &builder) {
  if (const auto *index = std::get_if<size_t>(&origin)) return kernel.getArg(*index);
  if (const auto *input = std::get_if<StageInput>(&origin); input && !parameter.use_empty())
    return loadInput(builder, kernel.getArg(entry.arguments.size() + input->index), parameter.getType());
  if (const auto *builtIn = std::get_if<const BuiltIn *>(&origin); builtIn && !parameter.use_empty())
    return readBuiltIn(builder, **builtIn, parameter.getType());
  return Constant::getNullValue(parameter.getType());
}

/// The outputs are the last parameters.
void storeResult(ReturnInst &exit, const Wiring &wiring) {
  const std::vector<StageVariable> &outputs = wiring.candidate.kernel.signature.outputs;
  Value *result = exit.getReturnValue();
  IRBuilder<> builder(&exit);
  for (auto [output, member, variable] :
       zip_equal(outputs, wiring.members,
                 drop_begin(exit.getFunction()->args(), exit.getFunction()->arg_size() - outputs.size()))) {
    Value *value = result->getType()->isStructTy() ? builder.CreateExtractValue(result, member) : result;
    storeOutput(builder, &variable, value, output.number == StageVariable::Number::Signed);
  }
  builder.CreateRetVoid();
  exit.eraseFromParent();
}

void initializeThreadgroupVariables(Function &kernel, IRBuilderBase &builder) {
  Module &module = *kernel.getParent();
  ir::GlobalSet reachable;
  ir::addReachable(kernel, reachable);
  bool hasWritten = false;
  for (GlobalVariable &variable : module.globals()) {
    if (variable.getAddressSpace() != space::threadgroup || !reachable.contains(&variable) ||
        !variable.hasInitializer() || isa<UndefValue>(variable.getInitializer()))
      continue;
    Constant *content = variable.getInitializer();
    Constant *source = ConstantPointerNull::get(builder.getPtrTy());
    if (!content->isNullValue()) {
      auto *table = new GlobalVariable(module, content->getType(), true, GlobalValue::InternalLinkage, content,
                                       variable.getName() + ".initial");
      table->setAlignment(wordAlignment);
      source = table;
    }
    const uint64_t size = module.getDataLayout().getTypeAllocSize(content->getType());
    variable.setAlignment(std::max(variable.getAlign().valueOrOne(), wordAlignment));
    callSymbol(builder, "unpoint_metal_initialize", builder.getVoidTy(),
               {builder.CreateAddrSpaceCast(&variable, builder.getPtrTy()), source, builder.getInt32(size),
                builder.getInt32(commonAlignment(wordAlignment, size).value())});
    hasWritten = true;
  }
  if (hasWritten) callSymbol(builder, "unpoint_barrier", builder.getVoidTy());
}

} // namespace

void dropFalsePromises(Module &module) {
  for (Function &function : module) {
    if (!function.isIntrinsic()) function.setAttributes(withoutPromises(module.getContext(), function.getAttributes()));
    for (Instruction &instruction : instructions(function)) dropPromisesOf(instruction);
  }
}

void rewriteKernel(Function &kernel, const Wiring &wiring) {
  if (!kernel.use_empty()) {
    ValueToValueMapTy copies;
    kernel.replaceNonMetadataUsesWith(CloneFunction(&kernel, copies));
  }
  LLVMContext &context = kernel.getContext();
  const Signature &entry = wiring.candidate.kernel.signature;
  SmallVector<Type *> types(entry.arguments.size() + entry.inputs.size() + entry.outputs.size(),
                            PointerType::getUnqual(context));
  for (const auto [parameter, origin] : zip_equal(kernel.args(), wiring.origins))
    if (const auto *index = std::get_if<size_t>(&origin)) types[*index] = parameter.getType();
  Function *rewritten = Function::Create(FunctionType::get(Type::getVoidTy(context), types, false),
                                         GlobalValue::ExternalLinkage, "", kernel.getParent());
  rewritten->splice(rewritten->begin(), &kernel);
  rewritten->takeName(&kernel);
  rewritten->setSubprogram(kernel.getSubprogram());

  BasicBlock &start = rewritten->getEntryBlock();
  IRBuilder<> builder(&start, start.getFirstNonPHIOrDbgOrAlloca());
  if (DISubprogram *source = rewritten->getSubprogram())
    builder.SetCurrentDebugLocation(DILocation::get(context, source->getLine(), 0, source));
  for (const auto [parameter, origin] : zip_equal(kernel.args(), wiring.origins))
    parameter.replaceAllUsesWith(valueOf(parameter, origin, entry, *rewritten, builder));
  if (abilitiesOf(entry.stage).hasWorkgroups) initializeThreadgroupVariables(*rewritten, builder);
  for (BasicBlock &block : *rewritten)
    if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator()); exit && exit->getReturnValue())
      storeResult(*exit, wiring);
  kernel.eraseFromParent();
}

void finishModule(Module &module) {
  for (NamedMDNode &list : make_early_inc_range(module.named_metadata()))
    if (list.getName().starts_with("air.")) list.eraseFromParent();
  for (GlobalObject &global : module.global_objects())
    if (global.getSection().starts_with("air.")) global.setSection("");
  // On this target, too, space 3 is workgroup memory.
  module.setTargetTriple(Triple(guestTriple));
  if (any_of(module, [](const Function &function) { return function.getName().starts_with("unpoint_metal_"); }))
    ir::linkLibrary(module, "lib/metal.bc");
  normalize(module);
}

} // namespace unpoint::front::air
