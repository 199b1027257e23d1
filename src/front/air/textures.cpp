#include "front/air/textures.h"

#include "core/text.h"
#include "front/air/metadata.h"
#include "ir/markers.h"
#include "ir/textures.h"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace unpoint::front::air {
namespace {

struct Shape {
  StringLiteral suffix; ///< after `texture` or `depth`
  Dimension dimension;
};

constexpr Shape shapes[] = {
    {"_1d", Dimension::D1},
    {"_1d_array", Dimension::D1Array},
    {"_2d", Dimension::D2},
    {"_2d_array", Dimension::D2Array},
    {"_3d", Dimension::D3},
    {"_cube", Dimension::Cube},
    {"_cube_array", Dimension::CubeArray},
    {"_buffer_1d", Dimension::Buffer},
};

/// An intrinsic's stem, taken apart.
struct Stem {
  std::string action; ///< with `_grad`, which stands after the shape
  Dimension dimension;
  bool isDepth;
};

std::optional<Stem> splitStem(StringRef stem) {
  stem.consume_back(".device_coherent");
  const bool hasGradients = stem.consume_back("_grad");
  for (const Shape &shape : shapes) {
    StringRef action = stem;
    if (!action.consume_back(shape.suffix)) continue;
    const bool isDepth = action.consume_back("_depth");
    if (isDepth || action.consume_back("_texture"))
      return Stem{concat(action, hasGradients ? "_grad" : ""), shape.dimension, isDepth};
  }
  return std::nullopt;
}

bool isZero(const Value *value) { return isa<Constant>(value) && cast<Constant>(value)->isZeroValue(); }

bool hasFragmentFunction(const Module &module) {
  const NamedMDNode *list = module.getNamedMetadata("air.fragment");
  return list && list->getNumOperands();
}

bool isFromBuffer(const Value &handle) {
  SmallVector<const Value *> origins;
  getUnderlyingObjects(&handle, origins);
  return any_of(origins, [](const Value *origin) {
    return isa<LoadInst>(origin) && cast<LoadInst>(origin)->getPointerAddressSpace() != 0;
  });
}

/// Takes a call's operands in order. Which there are depends on the shape and on the version of AIR, which has added
/// to their end. One of an unexpected type makes the result null.
class Expander {
public:
  Expander(Site &site, const Stem &stem) : site(site), builder(site.builder), stem(stem), rest(site.operands) {
    arguments = {builder.CreateAddrSpaceCast(rest.consume_front(), builder.getPtrTy())};
  }

  Value *sample() {
    takeSamplerAndPlace();
    arguments.push_back(takeOffset());
    const Level level = takeLevel();
    arguments.push_back(level.value);
    return callForTexel(level.isBias ? "sample_bias" : "sample");
  }

  Value *sampleGradient() {
    takeSamplerAndPlace();
    Value *alongX = takeVector(real, coordinatesOf(stem.dimension));
    Value *alongY = takeVector(real, coordinatesOf(stem.dimension));
    if (nextIs(real)) isKnown &= isZero(take(real));
    arguments.append({takeOffset(), alongX, alongY});
    return callForTexel("sample_gradient");
  }

  Value *gather() {
    takeSamplerAndPlace();
    arguments.push_back(takeOffset());
    arguments.push_back(stem.isDepth ? builder.getInt32(0) : take(word));
    return callForTexel("gather");
  }

  Value *compare() {
    takeSamplerAndPlace();
    Value *reference = take(real);
    arguments.append({takeOffset(), reference});
    if (stem.action == "gather_compare") return result(call("gather_compare", fourOf(real)));
    const Level level = takeLevel();
    isKnown &= isZero(level.value);
    return result(call(level.isBias ? "sample_compare_implicit" : "sample_compare", real));
  }

  Value *read() {
    const bool hasSampler = !rest.empty() && rest.front()->getType()->isPointerTy();
    rest = rest.drop_front(hasSampler);
    if (stem.isDepth) take(word);
    takePixel();
    const bool hasOffset = hasSampler && !isCube(stem.dimension) && stem.dimension != Dimension::Buffer;
    if (hasOffset) arguments[1] = builder.CreateAdd(arguments[1], takeVector(word, axesOf(stem.dimension), true));
    arguments.push_back(stem.dimension == Dimension::Buffer ? builder.getInt32(0) : take(word));
    return callForTexel("read");
  }

  Value *write() {
    takePixel();
    const bool isFloat = !rest.empty() && rest.front()->getType()->isFPOrFPVectorTy();
    arguments.push_back(takeVector(isFloat ? real : word, 4, site.isSigned()));
    // A storage texture is one level, which the host chooses.
    if (stem.dimension != Dimension::Buffer) isKnown &= isZero(take(word));
    call(concat("write_", kindName(isFloat)), builder.getVoidTy());
    return isKnown && site.type->isVoidTy() ? site.done() : nullptr;
  }

  template <uint32_t axis> Value *size() {
    arguments.append({builder.getInt32(axis), rest.empty() ? builder.getInt32(0) : take(word)});
    return result(call("texture_size", word));
  }
  Value *layers() { return result(call("texture_layers", word)); }
  Value *levels() { return result(call("texture_levels", word)); }
  Value *isNull() { return result(builder.CreateIsNull(arguments.front())); }
  /// An invocation always sees its own writes.
  Value *fence() { return site.type->isVoidTy() ? site.done() : nullptr; }

private:
  static Type *fourOf(Type *lane) { return FixedVectorType::get(lane, 4); }
  std::string_view kindName(bool isFloat) const { return isFloat ? "float" : site.isSigned() ? "sint" : "uint"; }

  static bool converts(const Type *from, const Type *to) {
    return from->isFloatingPointTy() ? to->isFloatingPointTy() : from->isIntegerTy() && to->isIntegerTy();
  }
  Value *convert(Value *scalar, Type *type, bool isSigned = false) {
    return type->isIntegerTy() ? builder.CreateIntCast(scalar, type, isSigned) : builder.CreateFPCast(scalar, type);
  }

  bool nextIs(Type *type) const { return !rest.empty() && converts(rest.front()->getType(), type); }

  Value *take(Type *type) {
    isKnown &= nextIs(type);
    return nextIs(type) ? convert(rest.consume_front(), type) : Constant::getNullValue(type);
  }

  Value *takeVector(Type *lane, unsigned count, bool isSigned = false) {
    Value *vector = Constant::getNullValue(fourOf(lane));
    Type *type = rest.empty() ? builder.getVoidTy() : rest.front()->getType();
    const auto *given = dyn_cast<FixedVectorType>(type);
    isKnown &= converts(type->getScalarType(), lane) && count == (given ? given->getNumElements() : 1);
    if (!isKnown) return vector;
    Value *operand = rest.consume_front();
    for (unsigned index = 0; index < count; ++index)
      vector = builder.CreateInsertElement(
          vector, convert(given ? builder.CreateExtractElement(operand, index) : operand, lane, isSigned), index);
    return vector;
  }

  Value *takeLayer() { return isArray(stem.dimension) ? take(word) : builder.getInt32(0); }

  void takePixel() {
    Value *at = takeVector(word, axesOf(stem.dimension));
    if (isCube(stem.dimension)) at = builder.CreateInsertElement(at, take(word), 2);
    arguments.append({at, takeLayer()});
  }

  void takeSamplerAndPlace() {
    isKnown &= !rest.empty() && rest.front()->getType()->isPointerTy();
    if (isKnown && isFromBuffer(*rest.front()))
      ir::markUnsupported(builder, {"a sampler in an argument buffer is not supported"});
    arguments.push_back(isKnown ? builder.CreateAddrSpaceCast(rest.consume_front(), builder.getPtrTy()) : arguments[0]);
    if (stem.isDepth) take(word); // the format of the depths, of which there is one
    arguments.push_back(takeVector(real, coordinatesOf(stem.dimension)));
    arguments.push_back(takeLayer());
  }

  Value *takeOffset() {
    Value *none = Constant::getNullValue(fourOf(word));
    if (isCube(stem.dimension)) return none;
    Value *isGiven = take(builder.getInt1Ty());
    return builder.CreateSelect(isGiven, takeVector(word, axesOf(stem.dimension), true), none);
  }

  struct Level {
    Value *value;
    bool isBias; ///< it is added to the level that derivatives give
  };

  /// Outside a fragment function the implicit level is 0, so a bias is a level too.
  Level takeLevel() {
    Value *isExplicit = take(builder.getInt1Ty());
    Value *level = take(real);
    Value *least = nextIs(real) ? take(real) : nullptr;
    const bool isBias = isZero(isExplicit) && hasFragmentFunction(*builder.GetInsertBlock()->getModule());
    isKnown &= isa<ConstantInt>(isExplicit);
    if (!least || isZero(least)) return {level, isBias};
    if (isBias) ir::markUnsupported(builder, {"min_lod_clamp with an implicit level is not supported"});
    return {builder.CreateMaxNum(level, least), false};
  }

  Value *call(StringRef name, Type *type) {
    return isKnown ? callSymbol(builder, concat("unpoint_", name), type, arguments) : nullptr;
  }

  /// Newer AIR gives a pair, whose second member says whether a sparse texture had the texel.
  Type *valueType() const {
    const bool isPair = site.type->isStructTy() && site.type->getStructNumElements() == 2;
    return isPair ? site.type->getStructElementType(0) : site.type;
  }

  Value *callForTexel(StringRef name) {
    const bool isFloat = valueType()->isFPOrFPVectorTy();
    return result(call(concat(name, '_', kindName(isFloat)), fourOf(isFloat ? real : word)));
  }

  Value *result(Value *value) {
    Type *type = valueType();
    const auto *vector = dyn_cast<FixedVectorType>(type);
    if (!value || !isKnown || !converts(value->getType()->getScalarType(), type->getScalarType()) ||
        (vector && vector->getNumElements() != 4))
      return nullptr;
    Value *converted = buildLanes(builder, type, [&](unsigned lane) {
      return convert(value->getType()->isVectorTy() ? builder.CreateExtractElement(value, lane) : value,
                     type->getScalarType());
    });
    return type == site.type ? converted : builder.CreateInsertValue(Constant::getNullValue(site.type), converted, 0);
  }

  Site &site;
  IRBuilderBase &builder;
  const Stem &stem;
  Type *word = builder.getInt32Ty();
  Type *real = builder.getFloatTy();
  ArrayRef<Value *> rest;
  SmallVector<Value *> arguments;
  bool isKnown = true;
};

constexpr std::pair<StringLiteral, Value *(Expander::*)()> actions[] = {
    {"sample", &Expander::sample},
    {"sample_grad", &Expander::sampleGradient},
    {"sample_compare", &Expander::compare},
    {"gather", &Expander::gather},
    {"gather_compare", &Expander::compare},
    {"read", &Expander::read},
    {"write", &Expander::write},
    {"get_width", &Expander::size<0>},
    {"get_height", &Expander::size<1>},
    {"get_depth", &Expander::size<2>},
    {"get_array_size", &Expander::layers},
    {"get_num_mip_levels", &Expander::levels},
    {"is_null", &Expander::isNull},
    {"fence", &Expander::fence},
};

Value *expand(Site &site) {
  if (const std::optional<Stem> stem = splitStem(site.stem))
    for (const auto &[name, action] : actions)
      if (name == stem->action) return (Expander(site, *stem).*action)();
  return nullptr;
}

/// None for what no other API has: a bicubic filter, or the least or greatest of the texels in place of their mean.
std::optional<SamplerState> decodeSampler(uint64_t bits) {
  using State = SamplerState;
  using Address = State::Address;
  using enum State::Compare;
  constexpr std::array addresses = {Address::Border, Address::Edge, Address::Repeat, Address::Mirror, Address::Border};
  constexpr std::array comparisons = {None, Less, LessEqual, Greater, GreaterEqual, Equal, NotEqual, Always, Never};
  const auto field = [&](unsigned shift, unsigned width) {
    return (bits >> shift) & maskTrailingOnes<uint64_t>(width);
  };
  const auto level = [&](unsigned shift) {
    return APFloat(APFloat::IEEEhalf(), APInt(16, field(shift, 16))).convertToFloat();
  };
  if (field(9, 2) > 1 || field(11, 2) > 1 || field(16, 4) >= comparisons.size() || field(58, 2)) return std::nullopt;
  State state{.magnify = static_cast<State::Filter>(field(9, 2)),
              .minify = static_cast<State::Filter>(field(11, 2)),
              .mipmap = static_cast<State::Mipmap>(field(13, 2)),
              .inPixels = field(15, 1) != 0,
              .compare = comparisons.at(field(16, 4)),
              .anisotropy = static_cast<uint32_t>(field(20, 4) + 1),
              .minLevel = level(24),
              .maxLevel = level(40)};
  for (const auto [axis, address] : enumerate(state.address)) {
    constexpr uint64_t colouredBorder = 4;
    const uint64_t mode = field(3 * axis, 3);
    if (mode >= addresses.size()) return std::nullopt;
    address = addresses.at(mode);
    if (mode == colouredBorder) state.border = static_cast<State::Border>(field(56, 2));
  }
  return unpackSampler(packSampler(state));
}

} // namespace

const Expansion *textureExpansion(StringRef stem) {
  static constexpr Expansion onTexture{"", "?:p*", expand, Lanes::Whole};
  // Newer AIR passes this to a read, which has no use for it.
  static constexpr Expansion readSampler{
      "get_read_sampler", "p:", [](Site &site) -> Value * { return Constant::getNullValue(site.type); }, Lanes::Whole};
  return stem == readSampler.stem ? &readSampler : splitStem(stem) ? &onTexture : nullptr;
}

void translateSamplers(Module &module) {
  const NamedMDNode *list = module.getNamedMetadata("air.sampler_states");
  if (!list) return;
  for (const MDNode *item : list->operands()) {
    auto *variable = Node(item).after("sampler_state").constant<GlobalVariable>();
    if (!variable || !variable->hasInitializer()) continue;
    Constant *first = variable->getInitializer();
    if (first->getType()->isArrayTy()) first = first->getAggregateElement(0U);
    const auto *bits = dyn_cast_or_null<ConstantInt>(first);
    if (const auto state = bits ? decodeSampler(bits->getLimitedValue()) : std::nullopt) {
      variable->replaceNonMetadataUsesWith(
          ConstantExpr::getPointerCast(ir::defineSampler(module, *state), variable->getType()));
      continue;
    }
    // It is reported as undefined if a kernel reaches it.
    variable->setInitializer(nullptr);
    variable->setLinkage(GlobalValue::ExternalLinkage);
    variable->setName("a sampler that is bicubic or reduces");
  }
}

} // namespace unpoint::front::air
