#include "lower/entry/bind_arguments.h"

#include "core/limits.h"
#include "core/stages.h"
#include "ir/heap.h"
#include "ir/known_addresses.h"
#include "ir/locals.h"
#include "ir/reachable.h"
#include "lower/analysis/large_buffers.h"
#include "lower/analysis/persistence.h"
#include "lower/resources.h"
#include "lower/stand_ins.h"
#include "lower/textures/handles.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using Kind = Argument::Kind;

class Binder {
public:
  Binder(Module &module, Context &context)
      : module(module), context(context), signature(context.signature), placements(context.layout.placements),
        memory(signature.arguments.size()) {}

  void run() {
    placements.resize(signature.arguments.size());
    declareBuffers();
    markLargeBuffers();
    replaceVariables();
    declareWorkgroupArguments();
    layOutValues();
    bindHandles(module, context, memory);
    declareOffsets();
    if (std::optional<ParameterBlock> &block = context.layout.parameters;
        block && signature.asksForPushConstants && context.target.hasPushConstants)
      block->kind = ParameterBlock::Kind::PushConstant;
    if (context.specialization.splitGrid && abilitiesOf(signature.stage).hasWorkgroups)
      addInternalBuffer(context, {.role = InternalBuffer::Role::Grid, .size = sizeof(GridPiece)});
    if (!context.diagnostics.failed()) replaceEntry(ir::entryOf(module));
  }

private:
  std::optional<size_t> find(std::string_view option, const std::string &name, Kind kind) {
    const std::optional<size_t> index = findArgument(signature, name);
    if (index && signature.arguments[*index].shadow()) {
      context.diagnostics.usageError(concat(option, ": '", name, "' is a shadow, and follows its buffer"));
      return std::nullopt;
    }
    if (!index || signature.arguments[*index].kind() == kind) return index;
    context.diagnostics.usageError(concat(option, ": argument '", name, "' of '", signature.name, "' is not ",
                                          kind == Kind::Buffer ? "a buffer" : "workgroup memory"));
    return std::nullopt;
  }

  /// The shadows of one buffer are one buffer, and those of a null one are null.
  void followWithShadows(IntEqClasses &aliases, std::set<size_t> &null) const {
    std::map<std::pair<uint32_t, unsigned>, size_t> firstShadows;
    for (const auto [index, argument] : enumerate(signature.arguments)) {
      if (!argument.shadow()) continue;
      const unsigned buffer = aliases.findLeader(argument.shadow()->argument);
      aliases.join(firstShadows.try_emplace({argument.shadow()->derivative, buffer}, index).first->second, index);
      if (null.contains(buffer)) null.insert(index);
    }
  }

  void declareBuffers() {
    IntEqClasses aliases(signature.arguments.size());
    for (const auto &[oneName, otherName] : context.specialization.aliasedArguments) {
      const auto one = find("--alias", oneName, Kind::Buffer);
      const auto other = find("--alias", otherName, Kind::Buffer);
      if (one && other) aliases.join(*one, *other);
    }
    std::set<size_t> null;
    for (const std::string &name : context.specialization.nullArguments)
      if (const auto index = find("--null", name, Kind::Buffer)) null.insert(aliases.findLeader(*index));
    followWithShadows(aliases, null);

    SmallVector<GlobalValue *> buffers;
    for (const auto [index, argument] : enumerate(signature.arguments)) {
      if (argument.kind() != Kind::Buffer) continue;
      const uint32_t owner = aliases.findLeader(index);
      if (null.contains(owner)) {
        memory[index] = ConstantPointerNull::get(PointerType::getUnqual(module.getContext()));
        continue;
      }
      placements[index].form = BufferPlacement{.owner = owner};
      if (owner == index) {
        GlobalVariable *buffer = argument.isUniform() ? declareMemory(module, ir::Memory::Parameters,
                                                                      alignTo(argument.data().size(), 4), argument.name)
                                                      : declareMemory(module, ir::Memory::Buffer, 0, argument.name);
        ir::setResource(*buffer, context.resources.emplace_back(ir::Resource::Kind::Argument, owner));
        buffers.push_back(buffer);
        memory[index] = buffer;
      }
      memory[index] = memory[owner];
    }
    // Even a buffer that the code never names can be reached through a pointer that the host stored.
    if (GlobalVariable *known = module.getNamedGlobal(ir::knownAddresses)) buffers.push_back(known);
    appendToCompilerUsed(module, buffers);
  }

  void replaceVariables() {
    for (const auto [argument, buffer] : zip_equal(signature.arguments, memory)) {
      GlobalVariable *variable = argument.isVariable() ? module.getNamedGlobal(*argument.buffer().variable) : nullptr;
      if (!variable || variable == buffer) continue;
      variable->replaceAllUsesWith(ConstantExpr::getPointerCast(buffer, variable->getType()));
      variable->eraseFromParent();
    }
  }

  std::string_view obstacleToLargeBuffers() const {
    if (!context.target.has(Feature::Addresses)) return "it needs the feature 'addresses', in SPIR-V or GLSL";
    if (draws(signature.stage)) return "only a kernel can have one";
    if (!context.specialization.derivatives.empty()) return "a derivative cannot have one";
    if (context.target.has(Quirk::IdleLoads) && signature.workgroupSize == Size3{1, 1, 1})
      return "the quirk 'idle_loads' needs a workgroup of more than one invocation";
    return {};
  }

  void markLargeBuffers() {
    uint32_t highWord = firstBufferRegion;
    for (const std::string &name : context.specialization.largeArguments) {
      const std::optional<size_t> index = find("--large", name, Kind::Buffer);
      auto *buffer = index ? dyn_cast<GlobalVariable>(memory[*index]) : nullptr;
      if (!buffer || isLargeBuffer(*buffer)) continue;
      std::string_view obstacle = obstacleToLargeBuffers();
      if (signature.arguments[*index].isUniform()) obstacle = "it is a uniform buffer";
      if (highWord + highWordsOfLargeBuffer > endOfBufferRegions) obstacle = "too many others are";
      if (!obstacle.empty())
        return context.diagnostics.error(signature.position, concat('\'', signature.arguments[*index].name,
                                                                    "' cannot be a large buffer: ", obstacle));
      module.getOrInsertNamedMetadata(largeMark);
      buffer->addAttribute(largeMark);
      setHighWord(*buffer, std::exchange(highWord, highWord + highWordsOfLargeBuffer));
    }
  }

  void declareWorkgroupArguments() {
    std::map<size_t, uint32_t> given;
    for (const auto &[name, bytes] : context.specialization.workgroupArgumentBytes)
      if (const auto index = find("--local", name, Kind::Workgroup)) given[*index] = bytes;
    for (const auto [index, argument] : enumerate(signature.arguments)) {
      if (argument.kind() != Kind::Workgroup) continue;
      const uint32_t size = given.contains(index) ? given[index] : argument.workgroup().size;
      placements[index].form = WorkgroupPlacement{size};
      memory[index] = declareMemory(module, ir::Memory::Workgroup, size, argument.name);
      if (size) continue;
      context.diagnostics.error(signature.position,
                                concat("the size of workgroup argument '", argument.name,
                                       "' is not known; give it with --local ", argument.name, "=BYTES"));
    }
  }

  void layOutValues() {
    uint64_t end = 0;
    for (const auto [argument, placement] : zip_equal(signature.arguments, placements)) {
      if (argument.kind() != Kind::Value) continue;
      const uint64_t offset = alignTo(end, std::max(argument.data().alignment, 4U));
      placement.form = ValuePlacement{static_cast<uint32_t>(offset)};
      end = offset + argument.data().size();
    }
    if (end > limit::parameterBytes.most) {
      context.diagnostics.error(signature.position, limit::parameterBytes.exceededBy(concat("'", signature.name, "'")));
    } else if (end) {
      parameters = reserveParameters(module, context, end);
    }
  }

  void declareOffsets() {
    for (const std::string &name : context.specialization.viewArguments)
      if (const auto index = find("--view", name, Kind::Buffer); index && signature.arguments[*index].isVariable())
        context.diagnostics.usageError(concat("--view: '", name, "' is a variable, and must start its buffer"));
      else if (index && placements[*index].buffer().owner)
        offsets[*index] = implicitParameter(module, context, ImplicitParameter::Role::ByteOffset, *index);
  }

  Value *pointerOf(size_t index, IRBuilder<> &builder) const {
    if (!offsets.contains(index)) return memory[index];
    Value *offset = builder.CreateLoad(builder.getInt32Ty(), offsets.at(index));
    return builder.CreateInBoundsPtrAdd(memory[index], builder.CreateZExt(offset, builder.getInt64Ty(), "", true));
  }

  Value *valueOf(const llvm::Argument &parameter, IRBuilder<> &builder) {
    const Argument &argument = signature.arguments[parameter.getArgNo()];
    Type *type = parameter.getType();
    if (argument.kind() != Kind::Value)
      return builder.CreateAddrSpaceCast(pointerOf(parameter.getArgNo(), builder), type);
    if (!argument.data().size() && !type->isPointerTy()) return Constant::getNullValue(type);

    const Align alignment(std::max(argument.data().alignment, 4U));
    const auto source = [&]() -> Value * {
      if (shadowOf(parameter.getArgNo(), signature)) return standInFor(parameter.getArgNo(), module, context);
      return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), parameters,
                                                placements[parameter.getArgNo()].value().offset);
    };
    if (!type->isPointerTy() || argument.data().type.kind == DataType::Kind::Pointer)
      return builder.CreateAlignedLoad(type, source(), alignment, argument.name);
    AllocaInst *copy =
        builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), argument.data().size()), nullptr, argument.name);
    copy->setAlignment(alignment);
    if (argument.data().size()) builder.CreateMemCpy(copy, alignment, source(), alignment, argument.data().size());
    return builder.CreateAddrSpaceCast(copy, type);
  }

  void replaceEntry(Function &kernel) {
    const size_t declared = count_if(
        signature.arguments, [](const Argument &argument) { return !argument.shadow() && !argument.isVariable(); });
    if (kernel.arg_size() != declared) internalError("the entry point does not match its signature");
    if (!kernel.use_empty()) {
      ValueToValueMapTy copies;
      Function *callable = CloneFunction(&kernel, copies);
      callable->setLinkage(GlobalValue::InternalLinkage);
      kernel.replaceAllUsesWith(callable);
    }
    LLVMContext &llvm = module.getContext();
    Function *bound =
        Function::Create(FunctionType::get(Type::getVoidTy(llvm), false), GlobalValue::ExternalLinkage, "", module);
    bound->splice(bound->begin(), &kernel);
    bound->takeName(&kernel);
    if (kernel.hasFnAttribute(ir::allocatingProgramMark)) bound->addFnAttr(ir::allocatingProgramMark);
    bound->setSubprogram(kernel.getSubprogram());
    IRBuilder<> builder(&bound->getEntryBlock(), bound->getEntryBlock().begin());
    for (llvm::Argument &parameter : kernel.args()) parameter.replaceAllUsesWith(valueOf(parameter, builder));
    kernel.eraseFromParent();
    ir::gatherFixedAllocas(*bound);
  }

  Module &module;
  Context &context;
  const Signature &signature;
  std::vector<Placement> &placements;
  std::vector<Constant *> memory;       ///< what each argument that is no value points to
  std::map<size_t, Constant *> offsets; ///< where the parameter block holds that of each view
  GlobalVariable *parameters = nullptr;
};

} // namespace

bool bindArguments(Module &module, Context &context) {
  if (context.specialization.isPersistent) module.getOrInsertNamedMetadata(persistentModuleKey);
  Binder(module, context).run();
  return true;
}

} // namespace unpoint::lower
