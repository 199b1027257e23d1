#include "lower/textures/operations.h"

#include "core/word_textures.h"
#include "ir/derivative_marks.h"
#include "ir/textures.h"
#include "lower/folding_builder.h"
#include "lower/resources.h"
#include "lower/stand_ins.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

using Role = ImplicitParameter::Role;
using Values = SmallVector<Value *, 12>;

constexpr uint32_t channels = 4, cubeFaces = 6;

class Replacer {
public:
  Replacer(const TextureAccess &access, Context &context)
      : access(access), call(*access.call), context(context),
        declared(context.layout.placements[access.texture].texture().type),
        type(storedTypeOf(declared, context.target)),
        bound(context.layout.placements[access.texture].texture().boundDimension), builder(&call) {}

  void replaceWith(Value *result) {
    if (!call.getType()->isVoidTy()) call.replaceAllUsesWith(builder.CreateBitCast(result, call.getType()));
    call.eraseFromParent();
  }

  Value *unsampled() {
    if (!access.primitive.op) return formatCode(access.primitive.query);
    switch (*access.primitive.op) {
    case Op::TextureSize: return sizeAlongAny(access.operand(1), access.operand(2));
    case Op::TextureLayers: return layers();
    case Op::TextureLevels: return levels();
    case Op::TextureWrite: return write();
    default: return read();
    }
  }

  Value *sampled(const DeviceSampling &sampling) {
    const Op op = access.hasNoBias() ? Op::Sample : *access.primitive.op;
    Values operands = coordinates(access.operand(Sampling::At), 0.5);
    FastMathFlags roughly;
    roughly.setApproxFunc();
    for (uint32_t axis = 0; sampling.dividesBySize && axis < axesOf(type.dimension); ++axis) {
      Value *extent = builder.CreateUIToFP(size(axis, builder.getInt32(0)), builder.getFloatTy());
      operands[axis] = builder.CreateFDivFMF(operands[axis], extent, roughly);
    }
    if (isArray(bound)) operands.push_back(access.operand(Sampling::Layer));
    if (op == Op::SampleGradient) {
      operands.append(coordinates(access.operand(Sampling::Last), 0));
      operands.append(coordinates(access.operand(Sampling::AlongY), 0));
    } else if (op != Op::Gather && op != Op::Sample) {
      operands.push_back(access.operand(Sampling::Last));
    }
    for (uint32_t axis = 0; !sampling.offset.empty() && axis < axesOf(bound); ++axis)
      operands.push_back(builder.getInt32(axis < sampling.offset.size() ? sampling.offset[axis] : 0));

    const bool givesOne = type.kind == TexelKind::Depth && !gathers(op);
    CallInst *result = ir::callTextureOperation(builder, {op, access.texture, sampling.sampler, sampling.channel},
                                                givesOne ? channelType() : texelType(), operands);
    result->setDoesNotAccessMemory();
    result->takeName(&call);
    return comparesDepth(op) && !gathers(op) ? result : asVector(result);
  }

private:
  Type *channelType() { return suits(TexelKind::Float, type.kind) ? builder.getFloatTy() : builder.getInt32Ty(); }
  Type *texelType() { return StructType::get(call.getContext(), SmallVector<Type *>(channels, channelType())); }

  Values lanes(Value *vector, uint32_t count) {
    Values found;
    for (uint32_t lane = 0; lane < count; ++lane) found.push_back(builder.CreateExtractElement(vector, lane));
    return found;
  }

  /// `filler` is for the axis that a 1D texture gains when it is bound as a 2D one.
  Values coordinates(Value *vector, double filler) {
    Values found = lanes(vector, coordinatesOf(type.dimension));
    found.resize(coordinatesOf(bound), ConstantFP::get(builder.getFloatTy(), filler));
    return found;
  }

  Value *asVector(Value *texel) {
    if (!texel->getType()->isStructTy())
      return builder.CreateInsertElement(ConstantDataVector::get(call.getContext(), ArrayRef<float>{0, 0, 0, 1}), texel,
                                         uint64_t{0});
    Value *vector = PoisonValue::get(FixedVectorType::get(channelType(), channels));
    for (uint32_t lane = 0; lane < channels; ++lane)
      vector = builder.CreateInsertElement(vector, builder.CreateExtractValue(texel, lane), lane);
    return vector;
  }

  Values place() {
    Values at = lanes(access.operand(Reading::At), coordinatesOf(type.dimension));
    Value *layer = isArray(type.dimension) ? access.operand(Reading::Layer) : builder.getInt32(0);
    if (type.dimension == Dimension::Buffer)
      return {builder.CreateAnd(at[0], texelsPerRow - 1), builder.CreateLShr(at[0], Log2_32(texelsPerRow))};
    if (isCube(type.dimension))
      layer = builder.CreateAdd(builder.CreateMul(layer, builder.getInt32(cubeFaces)), at.pop_back_val());
    at.resize(axesOf(bound), builder.getInt32(0));
    if (isArray(bound)) at.push_back(layer);
    return at;
  }

  Value *read() {
    if (isCube(bound)) {
      const std::string &name = context.signature.arguments[access.texture].name;
      return ir::markUnsupported(
          builder,
          {concat("the cube '", name, "' is sampled elsewhere, so its texels cannot be read"), "pass it a second time"},
          call.getType());
    }
    Values operands = place();
    if (!isStorage(type)) operands.push_back(access.operand(Reading::LevelOrTexel));
    CallInst *texel = ir::callTextureOperation(builder, {Op::TextureRead, access.texture},
                                               type.kind == TexelKind::Depth ? channelType() : texelType(), operands);
    texel->setMemoryEffects(isWritable(type) ? MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref)
                                             : MemoryEffects::none());
    texel->takeName(&call);
    return shadowOf(access.texture, context.signature) ? withDerivative(asVector(texel)) : asVector(texel);
  }

  /// Where a read's texel lies among those of all levels, each with all of its layers.
  Value *texelIndex() {
    constexpr uint32_t mostLevels = 17;
    Value *zero = builder.getInt32(0), *one = builder.getInt32(1);
    Value *level =
        isStorage(type) || type.dimension == Dimension::Buffer ? zero : access.operand(Reading::LevelOrTexel);
    const auto extent = [&](uint32_t axis, Value *inLevel) {
      return builder.CreateBinaryIntrinsic(Intrinsic::umax, builder.CreateLShr(size(axis, zero), inLevel), one);
    };
    const Values at = lanes(access.operand(Reading::At), axesOf(type.dimension));
    Value *index = isArray(type.dimension) ? access.operand(Reading::Layer) : zero;
    for (uint32_t axis = at.size(); axis--;)
      index = builder.CreateAdd(builder.CreateMul(index, extent(axis, level)), at[axis]);
    for (uint32_t earlier = 0; level != zero && earlier + 1 < mostLevels; ++earlier) {
      Value *texels = layers();
      for (const uint32_t axis : seq<uint32_t>(at.size()))
        texels = builder.CreateMul(texels, extent(axis, builder.getInt32(earlier)));
      Value *isBefore = builder.CreateICmpUGT(level, builder.getInt32(earlier));
      index = builder.CreateAdd(index, builder.CreateSelect(isBefore, texels, zero));
    }
    return index;
  }

  /// Gives each channel that the format has the derivative of its float in the stand-in.
  Value *withDerivative(Value *texel) {
    if (!channelType()->isFloatTy()) {
      const std::string &name = context.signature.arguments[access.texture].name;
      return ir::markUnsupported(builder, {concat('\'', name, "' holds integers, so it has no derivative")},
                                 call.getType());
    }
    const uint32_t stored = type.format ? type.format->channels : channels;
    GlobalVariable *standIn = standInFor(access.texture, *call.getModule(), context);
    Value *first = builder.CreateInBoundsGEP(ArrayType::get(channelType(), stored), standIn, texelIndex());
    for (const uint32_t lane : seq(type.kind == TexelKind::Depth ? 1 : stored)) {
      Value *lender = builder.CreateLoad(channelType(), builder.CreateConstInBoundsGEP1_32(channelType(), first, lane));
      texel = builder.CreateInsertElement(
          texel, ir::addDerivativeOf(builder, builder.CreateExtractElement(texel, lane), lender), lane);
    }
    return texel;
  }

  Value *write() {
    Values operands = place();
    operands.append(lanes(access.operand(Reading::LevelOrTexel), channels));
    CallInst *store = ir::callTextureOperation(builder, {Op::TextureWrite, access.texture}, call.getType(), operands);
    store->setOnlyAccessesInaccessibleMemory();
    return store;
  }

  Value *fromHost(Role role) {
    return builder.CreateLoad(builder.getInt32Ty(),
                              implicitParameter(*call.getModule(), context, role, access.texture));
  }

  Value *formatCode(Role role) {
    const std::optional<TexelFormat> &format = declared.format;
    if (!format) return fromHost(role);
    return builder.getInt32(role == Role::ChannelOrder ? channelOrderOf(*format) : channelTypeOf(*format));
  }

  Value *count(Op op, uint32_t axis = 0, ArrayRef<Value *> operands = {}) {
    CallInst *result = ir::callTextureOperation(builder, {.op = op, .texture = access.texture, .immediate = axis},
                                                builder.getInt32Ty(), operands);
    // No device comes near this, and below it a conversion to float is exact.
    result->addRangeRetAttr({APInt(32, 0), APInt(32, 1U << 24)});
    return result;
  }

  Value *size(uint32_t axis, Value *level) {
    if (type.dimension == Dimension::Buffer) return fromHost(Role::TexelCount);
    if (const uint32_t words = wordsPerTexel(declared, context.target); words && axis == 0)
      return builder.CreateUDiv(count(Op::TextureSize, axis), builder.getInt32(words));
    return isStorage(type) ? count(Op::TextureSize, axis) : count(Op::TextureSize, axis, level);
  }

  Value *sizeAlongAny(Value *wanted, Value *level) {
    Value *result = builder.getInt32(1);
    for (uint32_t axis = 0; axis < axesOf(type.dimension); ++axis) {
      Value *isWanted = builder.CreateICmpEQ(wanted, builder.getInt32(axis));
      if (isWanted != builder.getFalse()) result = builder.CreateSelect(isWanted, size(axis, level), result);
    }
    return result;
  }

  Value *levels() {
    if (isStorage(type)) return builder.getInt32(1);
    const bool isKnown = type.isMultisampled ? context.target.knowsSampleCount : context.target.knowsLevelCount;
    return isKnown ? count(Op::TextureLevels) : fromHost(Role::LevelCount);
  }

  Value *layers() {
    if (!isArray(type.dimension)) return builder.getInt32(1);
    const bool countsFaces = isCube(type.dimension) && !isCube(bound);
    return builder.CreateUDiv(count(Op::TextureLayers), builder.getInt32(countsFaces ? cubeFaces : 1));
  }

  const TextureAccess &access;
  CallInst &call;
  Context &context;
  const TextureType &declared;
  const TextureType type; ///< as the shader has it
  Dimension bound;
  FoldingBuilder builder;
};

} // namespace

void replaceUnsampled(const TextureAccess &access, Context &context) {
  Replacer replacer(access, context);
  replacer.replaceWith(replacer.unsampled());
}

void replaceSampled(const TextureAccess &access, const DeviceSampling &sampling, Context &context) {
  Replacer replacer(access, context);
  replacer.replaceWith(replacer.sampled(sampling));
}

} // namespace unpoint::lower
