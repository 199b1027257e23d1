#include "front/clang/textures.h"

#include "ir/markers.h"
#include "ir/textures.h"

#include <clang/AST/DeclTemplate.h>

using namespace clang;

namespace unpoint::front {
namespace {

using Use = TextureType::Use;

struct ImageType {
  std::array<BuiltinType::Kind, 3> kinds; ///< read-only, write-only, and both
  Dimension dimension;
  bool isDepth = false;
};

#define KINDS(name) {BuiltinType::OCLImage##name##RO, BuiltinType::OCLImage##name##WO, BuiltinType::OCLImage##name##RW}
constexpr ImageType imageTypes[] = {
    {KINDS(1d), Dimension::D1},
    {KINDS(1dArray), Dimension::D1Array},
    {KINDS(1dBuffer), Dimension::Buffer},
    {KINDS(2d), Dimension::D2},
    {KINDS(2dArray), Dimension::D2Array},
    {KINDS(3d), Dimension::D3},
    {KINDS(2dDepth), Dimension::D2, true},
    {KINDS(2dArrayDepth), Dimension::D2Array, true},
};
#undef KINDS

std::optional<TextureType> openClImage(const BuiltinType &builtin) {
  constexpr std::array<Use, 3> uses = {Use::Sampled, Use::Write, Use::ReadWrite};
  for (const auto &[kinds, dimension, isDepth] : imageTypes)
    for (const auto [kind, use] : llvm::zip_equal(kinds, uses))
      if (kind == builtin.getKind() && (!isDepth || use == Use::Sampled))
        return TextureType{dimension, use, isDepth ? std::optional(TexelKind::Depth) : std::nullopt};
  return std::nullopt;
}

/// From a tag such as `unpoint_texture_2d_array_float_read_write`.
std::optional<TextureType> textureInC(StringRef tag) {
  if (!tag.consume_front("unpoint_texture_")) return std::nullopt;
  const auto takeWord = [&] {
    const auto [word, rest] = tag.split('_');
    tag = rest;
    return word;
  };
  std::string shape = takeWord().str();
  if (tag.consume_front("array_")) shape += "-array";
  const std::optional<Dimension> dimension = dimensionNamed(shape);
  const std::optional<TexelKind> kind = texelKindNamed(takeWord());
  const std::optional<Use> use = textureUseNamed(tag);
  return dimension && kind && use ? std::optional(TextureType{*dimension, *use, kind}) : std::nullopt;
}

std::optional<TextureType> textureInCxx(const ClassTemplateSpecializationDecl &instance) {
  if (instance.getSpecializedTemplate()->getQualifiedNameAsString() != "unpoint::texture") return std::nullopt;
  const TemplateArgumentList &arguments = instance.getTemplateArgs();
  const QualType texel = arguments[1].getAsType();
  return TextureType{static_cast<Dimension>(arguments[0].getAsIntegral().getExtValue()),
                     static_cast<Use>(arguments[2].getAsIntegral().getExtValue()),
                     texel->isRecordType()            ? TexelKind::Depth
                     : texel->isSignedIntegerType()   ? TexelKind::Signed
                     : texel->isUnsignedIntegerType() ? TexelKind::Unsigned
                                                      : TexelKind::Float};
}

std::optional<TextureType> textureOf(QualType type, const RecordDecl *pointee) {
  if (type->isImageType()) return openClImage(*type->castAs<BuiltinType>());
  if (const auto *instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(pointee)) return textureInCxx(*instance);
  return pointee && pointee->getIdentifier() ? textureInC(pointee->getName()) : std::nullopt;
}

/// From the `CLK_*` bits that Clang's header defines.
std::optional<SamplerState> openClSampler(uint64_t bits) {
  using Address = SamplerState::Address;
  constexpr uint64_t normalized = 0x1, addressMask = 0xE, linear = 0x20;
  constexpr std::array<Address, 5> addresses = {Address::None, Address::Edge, Address::Border, Address::Repeat,
                                                Address::Mirror};
  const uint64_t address = (bits & addressMask) >> 1;
  if (address >= addresses.size()) return std::nullopt;
  SamplerState state{.inPixels = !(bits & normalized)};
  state.address.fill(addresses[address]);
  if (bits & linear) state.magnify = state.minify = SamplerState::Filter::Linear;
  return state;
}

} // namespace

bool describeHandle(QualType type, Argument &argument) {
  const bool isPointer = type->isPointerType() || type->isReferenceType();
  const RecordDecl *pointee = isPointer ? type->getPointeeType()->getAsRecordDecl() : nullptr;
  if (type->isSamplerT() || (pointee && pointee->getIdentifier() && pointee->getName() == "unpoint_sampler")) {
    argument.form = SamplerArgument{.hasAnyModes = type->isSamplerT()};
    return true;
  }
  const std::optional<TextureType> texture = textureOf(type, pointee);
  if (!texture) return false;
  argument.form = TextureArgument{.type = *texture, .isFilterable = !type->isImageType()};
  return true;
}

void defineOpenClSamplers(llvm::Module &module) {
  llvm::Function *translate = module.getFunction("__translate_sampler_initializer");
  if (!translate) return;
  std::map<uint64_t, llvm::Constant *> samplers;
  for (llvm::User *user : llvm::make_early_inc_range(translate->users())) {
    auto *call = llvm::dyn_cast<llvm::CallInst>(user);
    const auto *bits = call ? llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(0)) : nullptr;
    if (!bits) continue;
    const std::optional<SamplerState> state = openClSampler(bits->getZExtValue());
    if (!state) {
      ir::replaceWithUnsupported(*call, {"this sampler has an addressing mode that does not exist"});
      continue;
    }
    llvm::Constant *&sampler = samplers[bits->getZExtValue()];
    if (!sampler) sampler = llvm::ConstantExpr::getPointerCast(ir::defineSampler(module, *state), call->getType());
    call->replaceAllUsesWith(sampler);
    call->eraseFromParent();
  }
}

} // namespace unpoint::front
