#include "lower/resources.h"

#include "core/roles.h"
#include "core/text.h"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using Role = ImplicitParameter::Role;

constexpr uint32_t uniformBlockAlignment = 16;

/// Uniform buffer arguments are memory of the same kind.
GlobalVariable *findParameters(Module &module, const EntryPoint &entry) {
  for (GlobalVariable &variable : module.globals())
    if (ir::bindingOf(variable) == entry.parameters->binding) return &variable;
  return nullptr;
}

} // namespace

Binding nextBinding(const EntryPoint &entry) {
  Binding next;
  const auto skip = [&](Binding used) {
    if (used.set == 0) next.binding = std::max(next.binding, used.binding + 1);
  };
  for (const Argument &argument : entry.arguments)
    if (argument.binding) skip(*argument.binding);
  if (entry.parameters) skip(entry.parameters->binding);
  for (const InternalBuffer &buffer : entry.internal) skip(buffer.binding);
  for (const ConstantSampler &sampler : entry.samplers) skip(sampler.binding);
  return next;
}

GlobalVariable *declareMemory(Module &module, ir::Memory memory, uint64_t size, const Twine &name) {
  Type *bytes = ArrayType::get(Type::getInt8Ty(module.getContext()), size);
  auto *variable = new GlobalVariable(module, bytes, false, GlobalValue::ExternalLinkage, nullptr, name);
  variable->setAlignment(Align(128)); // that of the widest OpenCL vector
  ir::setMemory(*variable, memory);
  return variable;
}

GlobalVariable *declareWordBuffer(Module &module, const Twine &name) {
  Type *words = ArrayType::get(Type::getInt32Ty(module.getContext()), 0);
  auto *buffer = new GlobalVariable(module, words, false, GlobalValue::ExternalLinkage, nullptr, name);
  ir::setMemory(*buffer, ir::Memory::Buffer);
  return buffer;
}

GlobalVariable *reserveParameters(Module &module, EntryPoint &entry, uint32_t size) {
  if (!entry.parameters) entry.parameters = ParameterBlock{.binding = nextBinding(entry)};
  entry.parameters->size = alignTo(size, uniformBlockAlignment);
  GlobalVariable *block = findParameters(module, entry);
  if (!block) block = declareMemory(module, ir::Memory::Parameters, 0, "params");
  // Only a new initializer can change the type of a variable.
  block->replaceInitializer(UndefValue::get(ArrayType::get(Type::getInt8Ty(module.getContext()), alignTo(size, 4))));
  block->setInitializer(nullptr);
  ir::setBinding(*block, entry.parameters->binding);
  return block;
}

Constant *implicitParameter(Module &module, EntryPoint &entry, Role role, uint32_t argument) {
  const auto addressOf = [&](const ImplicitParameter &parameter) {
    LLVMContext &llvm = module.getContext();
    return ConstantExpr::getInBoundsGetElementPtr(Type::getInt8Ty(llvm), findParameters(module, entry),
                                                  ConstantInt::get(Type::getInt64Ty(llvm), parameter.offset));
  };
  if (entry.parameters)
    for (const ImplicitParameter &parameter : entry.parameters->implicit)
      if (parameter.role == role && parameter.argument == argument) return addressOf(parameter);

  const auto offset = static_cast<uint32_t>(alignTo(usedParameterBytes(entry), 4));
  const ImplicitParameter added{role, argument, offset, traitsOf(role).size};
  reserveParameters(module, entry, offset + added.size);
  entry.parameters->implicit.push_back(added);
  return addressOf(added);
}

std::vector<std::string> parameterWordNames(const EntryPoint &entry, size_t count) {
  std::vector<std::string> names(count, "padding");
  const auto name = [&](const std::string &whole, uint32_t offset, uint32_t size) {
    for (uint32_t word = divideCeil(offset, 4); word * 4 < offset + size && word < count; ++word)
      names[word] = size <= 4 ? whole : concat(whole, '_', word - offset / 4);
  };
  for (const Argument &argument : entry.arguments)
    if (argument.kind == Argument::Kind::Value) name(argument.name, argument.offset, argument.size);
  if (!entry.parameters) return names;
  for (const auto &[role, argument, offset, size] : entry.parameters->implicit) {
    const RoleTraits &traits = traitsOf(role);
    name(concat(traits.isOfArgument ? entry.arguments[argument].name : "", traits.hint), offset, size);
  }
  return names;
}

Binding addInternalBuffer(EntryPoint &entry, InternalBuffer buffer) {
  buffer.binding = nextBinding(entry);
  entry.internal.push_back(std::move(buffer));
  return entry.internal.back().binding;
}

} // namespace unpoint::lower
