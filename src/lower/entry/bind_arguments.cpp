#include "lower/entry/bind_arguments.h"

#include "core/limits.h"
#include "ir/locals.h"
#include "ir/reachable.h"
#include "lower/resources.h"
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
      : module(module), context(context), entry(context.entry), memory(entry.arguments.size()) {}

  void run() {
    // A front end asks for push constants with a block that has no binding yet.
    const std::optional<ParameterBlock> wanted = std::exchange(entry.parameters, std::nullopt);
    declareBuffers();
    declareWorkgroupArguments();
    layOutValues();
    bindHandles(module, context, memory);
    declareOffsets();
    if (wanted && wanted->kind == ParameterBlock::Kind::PushConstant && entry.parameters &&
        context.target.hasPushConstants)
      entry.parameters->kind = wanted->kind;
    if (!context.diagnostics.failed()) replaceEntry(ir::entryOf(module));
  }

private:
  std::optional<size_t> find(std::string_view option, const std::string &name, Kind kind) {
    const std::optional<size_t> index = findArgument(entry, name);
    if (index && entry.arguments[*index].shadow) {
      context.diagnostics.usageError(concat(option, ": '", name, "' is a shadow, and follows its buffer"));
      return std::nullopt;
    }
    if (!index || entry.arguments[*index].kind == kind) return index;
    context.diagnostics.usageError(concat(option, ": argument '", name, "' of '", entry.name, "' is not ",
                                          kind == Kind::Buffer ? "a buffer" : "workgroup memory"));
    return std::nullopt;
  }

  /// The shadows of one buffer are one buffer, and those of a null one are null.
  void followWithShadows(IntEqClasses &aliases, std::set<size_t> &null) const {
    std::map<std::pair<uint32_t, unsigned>, size_t> firstShadows;
    for (const auto [index, argument] : enumerate(entry.arguments)) {
      if (!argument.shadow) continue;
      const unsigned buffer = aliases.findLeader(argument.shadow->argument);
      aliases.join(firstShadows.try_emplace({argument.shadow->derivative, buffer}, index).first->second, index);
      if (null.contains(buffer)) null.insert(index);
    }
  }

  void declareBuffers() {
    IntEqClasses aliases(entry.arguments.size());
    for (const auto &[oneName, otherName] : context.options.aliasedArguments) {
      const auto one = find("--alias", oneName, Kind::Buffer);
      const auto other = find("--alias", otherName, Kind::Buffer);
      if (one && other) aliases.join(*one, *other);
    }
    std::set<size_t> null;
    for (const std::string &name : context.options.nullArguments)
      if (const auto index = find("--null", name, Kind::Buffer)) null.insert(aliases.findLeader(*index));
    followWithShadows(aliases, null);

    SmallVector<GlobalValue *> buffers;
    for (const auto [index, argument] : enumerate(entry.arguments)) {
      if (argument.kind != Kind::Buffer) continue;
      const size_t first = aliases.findLeader(index);
      if (null.contains(first)) {
        argument.binding.reset();
        memory[index] = ConstantPointerNull::get(PointerType::getUnqual(module.getContext()));
      } else if (first != index) {
        argument.binding = entry.arguments[first].binding;
        memory[index] = memory[first];
      } else {
        if (!argument.binding) argument.binding = nextBinding(entry);
        GlobalVariable *buffer =
            argument.isUniform ? declareMemory(module, ir::Memory::Parameters, alignTo(argument.size, 4), argument.name)
                               : declareMemory(module, ir::Memory::Buffer, 0, argument.name);
        ir::setBinding(*buffer, *argument.binding);
        buffers.push_back(buffer);
        memory[index] = buffer;
      }
    }
    // Even a buffer that the code never names can be reached through a pointer that the host stored.
    appendToCompilerUsed(module, buffers);
  }

  void declareWorkgroupArguments() {
    for (const auto &[name, bytes] : context.options.workgroupArgumentBytes)
      if (const auto index = find("--local", name, Kind::Workgroup)) entry.arguments[*index].size = bytes;
    for (const auto [index, argument] : enumerate(entry.arguments)) {
      if (argument.kind != Kind::Workgroup) continue;
      memory[index] = declareMemory(module, ir::Memory::Workgroup, argument.size, argument.name);
      if (argument.size) continue;
      context.diagnostics.error(entry.position,
                                concat("the size of workgroup argument '", argument.name,
                                       "' is not known; give it with --local ", argument.name, "=BYTES"));
    }
  }

  void layOutValues() {
    uint64_t end = 0;
    for (Argument &argument : entry.arguments) {
      if (argument.kind != Kind::Value) continue;
      argument.offset = alignTo(end, std::max(argument.alignment, 4U));
      end = uint64_t{argument.offset} + argument.size;
    }
    if (end > limit::parameterBytes.most) {
      context.diagnostics.error(entry.position, limit::parameterBytes.exceededBy(concat("'", entry.name, "'")));
    } else if (end) {
      parameters = reserveParameters(module, entry, end);
    }
  }

  void declareOffsets() {
    for (const std::string &name : context.options.viewArguments)
      if (const auto index = find("--view", name, Kind::Buffer); index && entry.arguments[*index].binding)
        offsets[*index] = implicitParameter(module, entry, ImplicitParameter::Role::ByteOffset, *index);
  }

  Value *pointerOf(size_t index, IRBuilder<> &builder) const {
    if (!offsets.contains(index)) return memory[index];
    Value *offset = builder.CreateLoad(builder.getInt32Ty(), offsets.at(index));
    return builder.CreateInBoundsPtrAdd(memory[index], builder.CreateZExt(offset, builder.getInt64Ty(), "", true));
  }

  Value *valueOf(const llvm::Argument &parameter, IRBuilder<> &builder) {
    const Argument &argument = entry.arguments[parameter.getArgNo()];
    Type *type = parameter.getType();
    if (argument.kind != Kind::Value)
      return builder.CreateAddrSpaceCast(pointerOf(parameter.getArgNo(), builder), type);
    if (!argument.size && !type->isPointerTy()) return Constant::getNullValue(type);

    const Align alignment(std::max(argument.alignment, 4U));
    const auto source = [&] {
      return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), parameters, argument.offset);
    };
    if (!type->isPointerTy()) return builder.CreateAlignedLoad(type, source(), alignment, argument.name);
    AllocaInst *copy = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), argument.size), nullptr, argument.name);
    copy->setAlignment(alignment);
    if (argument.size) builder.CreateMemCpy(copy, alignment, source(), alignment, argument.size);
    return builder.CreateAddrSpaceCast(copy, type);
  }

  void replaceEntry(Function &kernel) {
    const size_t declared = count_if(entry.arguments, [](const Argument &argument) { return !argument.shadow; });
    if (kernel.arg_size() != declared) internalError("the entry point does not match its interface");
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
    bound->setSubprogram(kernel.getSubprogram());
    IRBuilder<> builder(&bound->getEntryBlock(), bound->getEntryBlock().begin());
    for (llvm::Argument &parameter : kernel.args()) parameter.replaceAllUsesWith(valueOf(parameter, builder));
    kernel.eraseFromParent();
    ir::gatherFixedAllocas(*bound);
  }

  Module &module;
  Context &context;
  EntryPoint &entry;
  std::vector<Constant *> memory;       ///< what each argument that is no value points to
  std::map<size_t, Constant *> offsets; ///< where the parameter block holds that of each view
  GlobalVariable *parameters = nullptr;
};

} // namespace

bool bindArguments(Module &module, Context &context) {
  Binder(module, context).run();
  return true;
}

} // namespace unpoint::lower
