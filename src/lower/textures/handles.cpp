#include "lower/textures/handles.h"

#include "ir/reachable.h"
#include "ir/textures.h"
#include "lower/analysis/points_to.h"
#include "lower/resources.h"
#include "lower/textures/primitives.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using Kind = Argument::Kind;

constexpr StringLiteral argumentKey = "unpoint.handle";

Argument *findOfKind(Context &context, std::string_view option, const std::string &name, Kind kind) {
  const std::optional<size_t> index = findArgument(context.entry, name);
  if (!index) return nullptr;
  if (context.entry.arguments[*index].kind == kind) return &context.entry.arguments[*index];
  context.diagnostics.usageError(concat(option, ": argument '", name, "' of '", context.entry.name, "' is not a ",
                                        kind == Kind::Texture ? "texture" : "sampler"));
  return nullptr;
}

std::string objectionTo(TexelFormat format, const TextureType &type) {
  if (type.format && type.format != format) return concat("has the format ", nameOf(*type.format));
  if (type.kind && type.kind != texelKindOf(format)) return concat("holds ", nameOf(*type.kind), " texels");
  if (isStorage(type) && format.number >= TexelFormat::Number::Srgb) return "is a storage texture";
  return {};
}

void applyFormats(Context &context) {
  for (const auto &[name, format] : context.options.textureFormats) {
    Argument *argument = findOfKind(context, "--format", name, Kind::Texture);
    if (!argument) continue;
    if (const std::string objection = objectionTo(format, argument->texture); !objection.empty())
      context.diagnostics.usageError(
          concat("--format: '", argument->name, "' ", objection, ", so it cannot be ", nameOf(format)));
    else
      argument->texture.format = format;
  }
}

/// What a source language can say, but no target has.
std::string objectionTo(const Argument &argument, const EntryPoint &entry) {
  const TextureType &type = argument.texture;
  if (type.kind == TexelKind::Depth && (isStorage(type) || axesOf(type.dimension) != 2))
    return "holds depths, so it must be a 2D or cube texture that is only sampled and read";
  if (const std::string objection = type.format ? objectionTo(*type.format, type) : ""; !objection.empty())
    return concat(objection, ", so it cannot be ", nameOf(*type.format));
  for (const Argument &other : entry.arguments) {
    const bool isPair = (other.kind == Kind::Texture || other.kind == Kind::Sampler) && other.kind != argument.kind;
    if (argument.binding && other.binding == argument.binding && &other != &argument && !isPair)
      return concat("shares its binding with '", other.name, "', which is not supported");
  }
  return {};
}

/// A sampler that the source puts on a texture's binding forms one object with it.
void findCombinedSamplers(EntryPoint &entry) {
  for (Argument &sampler : entry.arguments) {
    if (sampler.kind != Kind::Sampler || !sampler.binding) continue;
    for (const auto [index, texture] : enumerate(entry.arguments))
      if (texture.kind == Kind::Texture && texture.binding == sampler.binding) sampler.combinedWith = index;
  }
}

Binding bindingFor(const Argument &argument, const Context &context) {
  if (!argument.combinedWith) return argument.binding.value_or(nextBinding(context.entry));
  const std::optional<Binding> &shared = context.entry.arguments[*argument.combinedWith].binding;
  return shared && context.target.combinesSamplers ? *shared : nextBinding(context.entry);
}

GlobalVariable *declareHandle(Module &module, const Argument &argument, uint32_t index) {
  LLVMContext &llvm = module.getContext();
  Type *contents = ArrayType::get(Type::getInt32Ty(llvm), SamplerWords().size());
  auto *handle = new GlobalVariable(module, contents, true, GlobalValue::ExternalLinkage, nullptr, argument.name);
  Constant *number = ConstantInt::get(Type::getInt32Ty(llvm), index);
  handle->setMetadata(argumentKey, MDNode::get(llvm, ConstantAsMetadata::get(number)));
  return handle;
}

SmallPtrSet<const Value *, 4> objectsThatAreRead(Module &module, const PointsTo &pointsTo) {
  SmallPtrSet<const Value *, 4> objects;
  for (const Instruction *instruction : ir::instructionsOf<Instruction>(module)) {
    const Value *source = getLoadStorePointerOperand(instruction);
    if (const auto *copy = dyn_cast<MemTransferInst>(instruction)) source = copy->getRawSource();
    if (!source || isa<StoreInst>(instruction)) continue;
    for (const Region *region : pointsTo.regionsOf(*source)) objects.insert(region->object);
  }
  return objects;
}

} // namespace

void bindHandles(Module &module, Context &context, std::vector<Constant *> &addresses) {
  EntryPoint &entry = context.entry;
  describePrimitives(module, entry);
  applyFormats(context);
  findCombinedSamplers(entry);
  std::map<const Argument *, SamplerState> fixed;
  for (const auto &[name, state] : context.options.samplerStates)
    if (const Argument *argument = findOfKind(context, "--sampler", name, Kind::Sampler)) fixed[argument] = state;

  for (const auto [index, argument] : enumerate(entry.arguments)) {
    if (argument.kind != Kind::Texture && argument.kind != Kind::Sampler) continue;
    if (const std::string objection = objectionTo(argument, entry); !objection.empty())
      context.diagnostics.error(entry.position, concat('\'', argument.name, "' ", objection));
    if (const auto state = fixed.find(&argument); state != fixed.end()) {
      argument.binding.reset();
      argument.combinedWith.reset();
      argument.isEmulated = false;
      addresses[index] = ir::defineSampler(module, state->second);
    } else if (argument.isEmulated) {
      addresses[index] = implicitParameter(module, entry, ImplicitParameter::Role::SamplerState, index);
    } else {
      argument.binding = bindingFor(argument, context);
      addresses[index] = declareHandle(module, argument, index);
    }
  }
}

std::optional<uint32_t> argumentOfHandle(const Value &object) {
  const auto *variable = dyn_cast<GlobalVariable>(&object);
  const MDNode *node = variable ? variable->getMetadata(argumentKey) : nullptr;
  if (!node) return std::nullopt;
  return mdconst::extract<ConstantInt>(node->getOperand(0))->getZExtValue();
}

void retireHandles(Module &module, Context &context) {
  EntryPoint &entry = context.entry;
  SmallVector<std::pair<GlobalVariable *, uint32_t>> samplers;
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    const std::optional<uint32_t> index = argumentOfHandle(variable);
    if (!index) continue;
    variable.removeDeadConstantUsers();
    if (variable.use_empty()) {
      variable.eraseFromParent();
      continue;
    }
    variable.setInitializer(Constant::getNullValue(variable.getValueType()));
    variable.setLinkage(GlobalValue::InternalLinkage);
    if (entry.arguments[*index].kind == Kind::Sampler) samplers.emplace_back(&variable, *index);
  }
  if (samplers.empty()) return;
  context.analyses.invalidate();
  const auto read = objectsThatAreRead(module, context.analyses.pointsTo(module));
  for (const auto &[handle, index] : samplers)
    if (read.contains(handle))
      handle->replaceAllUsesWith(implicitParameter(module, entry, ImplicitParameter::Role::SamplerState, index));
}

} // namespace unpoint::lower
