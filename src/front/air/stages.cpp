#include "front/air/stages.h"

#include "front/air/constants.h"
#include "front/air/intrinsics.h"
#include "front/air/types.h"

using namespace llvm;

namespace unpoint::front::air {
namespace {

constexpr unsigned mostLanes = 4;
constexpr unsigned mostDistances = 8;
constexpr Align variableAlignment = Align::Constant<16>();

enum Place : uint8_t { VertexIn = 1, VertexOut = 2, FragmentIn = 4, FragmentOut = 8 };

struct Kind {
  StringLiteral name;
  unsigned places;
  StageBuiltIn builtIn = StageBuiltIn::None;
};

constexpr Kind kinds[] = {
    {"vertex_input", VertexIn},
    {"vertex_output", VertexOut},
    {"fragment_input", FragmentIn},
    {"render_target", FragmentOut},
    {"vertex_id", VertexIn, StageBuiltIn::VertexIndex},
    {"instance_id", VertexIn, StageBuiltIn::InstanceIndex},
    {"base_vertex", VertexIn, StageBuiltIn::BaseVertex},
    {"base_instance", VertexIn, StageBuiltIn::BaseInstance},
    {"position", VertexOut | FragmentIn, StageBuiltIn::Position},
    {"point_size", VertexOut, StageBuiltIn::PointSize},
    {"clip_distance", VertexOut, StageBuiltIn::ClipDistance},
    {"render_target_array_index", VertexOut | FragmentIn, StageBuiltIn::Layer},
    {"viewport_array_index", VertexOut | FragmentIn, StageBuiltIn::ViewportIndex},
    {"front_facing", FragmentIn, StageBuiltIn::FrontFacing},
    {"point_coord", FragmentIn, StageBuiltIn::PointCoord},
    {"primitive_id", FragmentIn, StageBuiltIn::PrimitiveIndex},
    {"sample_id", FragmentIn, StageBuiltIn::SampleIndex},
    {"sample_mask_in", FragmentIn, StageBuiltIn::SampleMask},
    {"sample_mask", FragmentOut, StageBuiltIn::SampleMask},
    {"depth", FragmentOut, StageBuiltIn::Depth},
};

const Kind *kindNamed(StringRef name) {
  const auto *kind = find_if(kinds, [&](const Kind &row) { return row.name == name; });
  return kind == std::end(kinds) ? nullptr : kind;
}

/// False if the type is no number or short vector of up to 32 bits. Clip distances may also be an array.
bool setShape(StageVariable &variable, Type *type) {
  if (variable.builtIn == StageBuiltIn::ClipDistance && type->isArrayTy()) {
    variable.count = type->getArrayNumElements();
    return type->getArrayElementType()->isFloatTy() && type->getArrayNumElements() - 1 < mostDistances;
  }
  if (const auto *vector = dyn_cast<FixedVectorType>(type)) {
    variable.lanes = vector->getNumElements();
    type = vector->getElementType();
  }
  if (type->isIntegerTy()) {
    const std::vector<Field> fields = fieldsOf(variable.type);
    const bool isSigned = !fields.empty() && fields.front().kind == Field::Kind::Signed;
    variable.number = isSigned ? StageVariable::Number::Signed : StageVariable::Number::Unsigned;
  }
  return variable.lanes <= mostLanes && (type->isIntegerTy() || type->isFloatingPointTy()) &&
         type->getScalarSizeInBits() <= 32;
}

/// A key is `generated(<length><name><type>)` or `user(<name>)`. SPIRV-Cross spells location N as `user(locnN)`.
void setLink(StageVariable &varying, StringRef key) {
  uint32_t number = 0;
  if (StringRef rest = key; rest.consume_front("user(locn") && !rest.consumeInteger(10, number) && rest == ")")
    varying.location = number;
  else if (StringRef name = key; name.consume_front("generated(") && !name.consumeInteger(10, number))
    varying.link = name.take_front(number);
  else
    varying.link = key;
}

void setInterpolation(StageVariable &varying, Node node) {
  if (node.has("no_perspective")) varying.interpolation = StageVariable::Interpolation::Linear;
  if (node.has("flat")) varying.interpolation = StageVariable::Interpolation::Flat;
  if (node.has("centroid")) varying.sampling = StageVariable::Sampling::Centroid;
  if (node.has("sample")) varying.sampling = StageVariable::Sampling::Sample;
}

Type *widened(Type *type) {
  LLVMContext &context = type->getContext();
  return type->getWithNewType(type->isFPOrFPVectorTy() ? Type::getFloatTy(context) : Type::getInt32Ty(context));
}

Value *convert(IRBuilderBase &builder, Value *value, Type *type, bool isSigned) {
  return type->isFPOrFPVectorTy() ? builder.CreateFPCast(value, type) : builder.CreateIntCast(value, type, isSigned);
}

/// Metal's derivatives are the fine ones.
Value *slope(Site &site, StringRef symbol) {
  IRBuilderBase &builder = site.builder;
  return callSymbol(builder, symbol, builder.getFloatTy(), builder.CreateFPCast(site[0], builder.getFloatTy()));
}

Value *alongX(Site &site) { return site.builder.CreateFPCast(slope(site, "unpoint_dfdx_fine"), site.type); }
Value *alongY(Site &site) { return site.builder.CreateFPCast(slope(site, "unpoint_dfdy_fine"), site.type); }

Value *width(Site &site) {
  Value *x = site.builder.CreateUnaryIntrinsic(Intrinsic::fabs, alongX(site));
  return site.builder.CreateFAdd(x, site.builder.CreateUnaryIntrinsic(Intrinsic::fabs, alongY(site)));
}

Value *discard(Site &site) { return callSymbol(site.builder, "unpoint_discard", site.type); }

constexpr Expansion expansions[] = {
    {"dfdx", "f:f", alongX},
    {"dfdy", "f:f", alongY},
    {"fwidth", "f:f", width},
    {"discard_fragment", "v:", discard},
};

} // namespace

Family fragmentIntrinsics() { return expansions; }

bool isStageVariable(StringRef kind, Stage stage, Direction direction) {
  const bool isIn = direction == Direction::In;
  const Place place = stage == Stage::Vertex ? (isIn ? VertexIn : VertexOut) : (isIn ? FragmentIn : FragmentOut);
  const Kind *row = kindNamed(kind);
  return draws(stage) && row && (row->places & place);
}

std::optional<StageVariable> stageVariableFor(const Parameter &description, Type &type) {
  const Node &node = description.node;
  StageVariable variable{.name = description.name.str(),
                         .type = description.type.str(),
                         .builtIn = kindNamed(description.kind)->builtIn,
                         .isInvariant = node.has("invariant")};
  if (!setShape(variable, &type)) return std::nullopt;
  if (variable.builtIn != StageBuiltIn::None) return variable;

  const Node details = node.after(description.kind);
  if (description.kind == "vertex_output" || description.kind == "fragment_input") {
    setLink(variable, details.text());
    setInterpolation(variable, node);
    return variable;
  }
  const bool isTarget = description.kind == "render_target";
  variable.location = settledNumber(isTarget ? details : node.after("location_index"));
  // Old AIR has no second number.
  if (isTarget) variable.blendSource = settledNumber(details.from(1)).value_or(0);
  return variable.location ? std::optional(variable) : std::nullopt;
}

Value *loadInput(IRBuilderBase &builder, Value *variable, Type *type) {
  return convert(builder, builder.CreateAlignedLoad(widened(type), variable, variableAlignment), type, false);
}

void storeOutput(IRBuilderBase &builder, Value *variable, Value *value, bool isSigned) {
  if (!value->getType()->isArrayTy()) value = convert(builder, value, widened(value->getType()), isSigned);
  builder.CreateAlignedStore(value, variable, variableAlignment);
}

} // namespace unpoint::front::air
