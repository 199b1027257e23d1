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

std::optional<size_t> findOfKind(Context &context, std::string_view option, const std::string &name, Kind kind) {
  const std::optional<size_t> index = findArgument(context.signature, name);
  if (!index || context.signature.arguments[*index].kind() == kind) return index;
  context.diagnostics.usageError(concat(option, ": argument '", name, "' of '", context.signature.name, "' is not a ",
                                        kind == Kind::Texture ? "texture" : "sampler"));
  return std::nullopt;
}

std::string objectionTo(TexelFormat format, const TextureType &type) {
  if (type.format && type.format != format) return concat("has the format ", nameOf(*type.format));
  if (type.kind && type.kind != texelKindOf(format)) return concat("holds ", nameOf(*type.kind), " texels");
  if (isStorage(type) && format.number >= TexelFormat::Number::Srgb) return "is a storage texture";
  return {};
}

void placeTextures(Context &context) {
  for (const auto [argument, placement] : zip_equal(context.signature.arguments, context.layout.placements))
    if (argument.kind() == Kind::Texture) placement.form = TexturePlacement{argument.texture().type};
  for (const auto &[name, format] : context.specialization.textureFormats) {
    const std::optional<size_t> index = findOfKind(context, "--format", name, Kind::Texture);
    if (!index) continue;
    TextureType &type = context.layout.placements[*index].texture().type;
    if (const std::string objection = objectionTo(format, type); !objection.empty())
      context.diagnostics.usageError(concat("--format: '", context.signature.arguments[*index].name, "' ", objection,
                                            ", so it cannot be ", nameOf(format)));
    else
      type.format = format;
  }
}

/// What a source language can say, but no target has.
std::string objectionTo(const TextureType &type) {
  if (type.kind == TexelKind::Depth && (isStorage(type) || axesOf(type.dimension) != 2))
    return "holds depths, so it must be a 2D or cube texture that is only sampled and read";
  const std::string objection = type.format ? objectionTo(*type.format, type) : "";
  return objection.empty() ? "" : concat(objection, ", so it cannot be ", nameOf(*type.format));
}

std::string objectionToBinding(const Argument &argument, const Signature &signature) {
  for (const Argument &other : signature.arguments) {
    const bool isPair =
        (other.kind() == Kind::Texture || other.kind() == Kind::Sampler) && other.kind() != argument.kind();
    if (argument.fixedBinding && other.fixedBinding == argument.fixedBinding && &other != &argument && !isPair)
      return concat("shares its binding with '", other.name, "', which is not supported");
  }
  return {};
}

/// A sampler that the source puts on a texture's binding also forms one object with it.
std::optional<uint32_t> textureCombinedWith(const Argument &sampler, const Signature &signature) {
  for (const auto [index, texture] : enumerate(signature.arguments))
    if (texture.kind() == Kind::Texture && sampler.fixedBinding && texture.fixedBinding == sampler.fixedBinding)
      return index;
  return sampler.sampler().combinedWith;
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
  const Signature &signature = context.signature;
  describePrimitives(module, signature);
  placeTextures(context);
  std::map<size_t, SamplerState> fixed;
  for (const auto &[name, state] : context.specialization.samplerStates)
    if (const auto index = findOfKind(context, "--sampler", name, Kind::Sampler)) fixed[*index] = state;

  for (const auto [index, argument, placement] : enumerate(signature.arguments, context.layout.placements)) {
    const bool isTexture = argument.kind() == Kind::Texture;
    if (!isTexture && argument.kind() != Kind::Sampler) continue;
    std::string objection = isTexture ? objectionTo(placement.texture().type) : "";
    if (objection.empty()) objection = objectionToBinding(argument, signature);
    if (!objection.empty()) context.diagnostics.error(signature.position, concat('\'', argument.name, "' ", objection));
    if (fixed.contains(index)) {
      placement.form = SamplerPlacement();
      addresses[index] = ir::defineSampler(module, fixed[index]);
    } else if (!isTexture && argument.sampler().hasAnyModes) {
      placement.form = SamplerPlacement{.isEmulated = true};
      addresses[index] = implicitParameter(module, context, ImplicitParameter::Role::SamplerState, index);
    } else {
      if (!isTexture) placement.form = SamplerPlacement{.combinedWith = textureCombinedWith(argument, signature)};
      context.resources.emplace_back(ir::Resource::Kind::Argument, index);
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

bool retireHandles(Module &module, Context &context) {
  bool changed = false;
  SmallVector<std::pair<GlobalVariable *, uint32_t>> samplers;
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    const std::optional<uint32_t> index = argumentOfHandle(variable);
    if (!index) continue;
    changed = true;
    variable.removeDeadConstantUsers();
    if (variable.use_empty()) {
      variable.eraseFromParent();
      continue;
    }
    variable.setInitializer(Constant::getNullValue(variable.getValueType()));
    variable.setLinkage(GlobalValue::InternalLinkage);
    if (context.signature.arguments[*index].kind() == Kind::Sampler) samplers.emplace_back(&variable, *index);
  }
  if (samplers.empty()) return changed;
  context.analyses.invalidate();
  const auto read = objectsThatAreRead(module, context.analyses.pointsTo(module));
  for (const auto &[handle, index] : samplers)
    if (read.contains(handle))
      handle->replaceAllUsesWith(implicitParameter(module, context, ImplicitParameter::Role::SamplerState, index));
  return true;
}

} // namespace unpoint::lower
