#include "lower/textures/primitives.h"

#include "core/stages.h"
#include "core/text.h"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using Role = ImplicitParameter::Role;

struct Row {
  StringLiteral name; ///< one that ends in `_` takes a kind of texel as its suffix
  /// The result, then the parameters: `v`oid, `p`ointer, `i`nteger, `f`loat, capitals for vectors, and `T`exel.
  StringLiteral signature;
  Primitive primitive;
};

constexpr Row rows[] = {
    {"texture_size", "ipii", {Op::TextureSize}},
    {"texture_layers", "ip", {Op::TextureLayers}},
    {"texture_levels", "ip", {Op::TextureLevels}},
    {"texture_channel_order", "ip", {std::nullopt, Role::ChannelOrder}},
    {"texture_channel_type", "ip", {std::nullopt, Role::ChannelType}},
    {"read_", "TpIii", {Op::TextureRead}},
    {"read_bits", "IpIii", {Op::TextureRead}},
    {"write_", "vpIiT", {Op::TextureWrite}},
    {"sample_", "TppFiIf", {Op::SampleLevel}},
    {"sample_bias_", "TppFiIf", {Op::SampleBias}},
    {"sample_gradient_", "TppFiIFF", {Op::SampleGradient}},
    {"gather_", "TppFiIi", {Op::Gather}},
    {"sample_compare", "fppFiIf", {Op::SampleCompare, {}, TexelKind::Float}},
    {"sample_compare_implicit", "fppFiIf", {Op::SampleCompareImplicit, {}, TexelKind::Float}},
    {"sample_compare_level", "fppFiIff", {Op::SampleCompare, {}, TexelKind::Float, "sample_compare_level"}},
    {"sample_compare_gradient", "fppFiIfFF", {Op::SampleCompare, {}, TexelKind::Float, "sample_compare_gradient"}},
    {"levels_for_gradient", "FppFiIFF", {Op::SampleGradient, {}, {}, "levels_for_gradient"}},
    {"gather_compare", "FppFiIf", {Op::GatherCompare, {}, TexelKind::Float}},
};

Type *typeFor(char code, const Primitive &primitive, LLVMContext &llvm) {
  switch (code) {
  case 'v': return Type::getVoidTy(llvm);
  case 'p': return PointerType::getUnqual(llvm);
  case 'i': return Type::getInt32Ty(llvm);
  case 'f': return Type::getFloatTy(llvm);
  case 'T': return typeFor(primitive.kind == TexelKind::Float ? 'F' : 'I', primitive, llvm);
  default: return FixedVectorType::get(typeFor(code == 'F' ? 'f' : 'i', primitive, llvm), 4);
  }
}

MemoryEffects effectsOf(const Primitive &primitive, const Signature &signature) {
  const auto changesWhileRead = [](const Argument &argument) {
    return argument.kind() == Argument::Kind::Texture && argument.texture().type.use == TextureType::Use::ReadWrite;
  };
  if (primitive.op == Op::TextureWrite) return MemoryEffects::inaccessibleMemOnly();
  if (primitive.op == Op::TextureRead && any_of(signature.arguments, changesWhileRead))
    return MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref);
  return primitive.samples() ? MemoryEffects::argMemOnly(ModRefInfo::Ref) : MemoryEffects::none();
}

/// Without neighbours the implicit level is 0, so a bias is the level.
void makeLevelsExplicit(Module &module) {
  for (Function &function : make_early_inc_range(module)) {
    const std::optional<Primitive> primitive = primitiveOf(function);
    if (!primitive || !primitive->hasImplicitLevel()) continue;
    const std::string name =
        concat("unpoint_sample_", comparesDepth(*primitive->op) ? "compare" : nameOf(*primitive->kind));
    function.replaceAllUsesWith(module.getOrInsertFunction(name, function.getFunctionType()).getCallee());
    function.eraseFromParent();
  }
}

} // namespace

std::optional<Primitive> primitiveOf(const Function &function) {
  StringRef name = function.getName();
  if (!function.isDeclaration() || !name.consume_front("unpoint_")) return std::nullopt;
  for (const Row &row : rows) {
    if (!name.starts_with(row.name)) continue;
    Primitive primitive = row.primitive;
    if (row.name.ends_with('_')) primitive.kind = texelKindNamed(name.drop_front(row.name.size()));
    if (row.name.ends_with('_') ? !primitive.kind || primitive.kind == TexelKind::Depth : name != row.name) continue;
    const auto types =
        map_range(row.signature, [&](char code) { return typeFor(code, primitive, function.getContext()); });
    if (equal(types, function.getFunctionType()->subtypes())) return primitive;
  }
  return std::nullopt;
}

void describePrimitives(Module &module, const Signature &signature) {
  if (!abilitiesOf(signature.stage).hasQuads) makeLevelsExplicit(module);
  for (Function &function : module) {
    const std::optional<Primitive> primitive = primitiveOf(function);
    if (!primitive) continue;
    function.setAttributes({});
    function.setMemoryEffects(effectsOf(*primitive, signature));
    function.setDoesNotThrow();
    function.setWillReturn();
    function.setNoSync();
    function.addFnAttr(Attribute::NoCallback);
    if (!primitive->op || asksForSize(*primitive->op)) function.addFnAttr(Attribute::Speculatable);
    for (User *user : function.users())
      if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledFunction() == &function)
        call->setAttributes({});
  }
}

} // namespace unpoint::lower
