#include "lower/textures/samplers.h"

#include "ir/source.h"
#include "lower/resources.h"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using State = SamplerState;

/// Without what makes no difference to this access, so that it asks no more of the target than it must.
State essenceOf(State state, Op op, Dimension dimension) {
  if (!comparesDepth(op)) state.compare = State::Compare::None;
  if (op != Op::SampleGradient && !hasImplicitLevel(op)) state.anisotropy = 1;
  if (gathers(op)) state.magnify = state.minify = State::Filter::Nearest;
  if (gathers(op) || state.inPixels) {
    state.mipmap = State::Mipmap::None;
    state.minLevel = 0;
  }
  std::fill(state.address.begin() + (isCube(dimension) ? 0 : axesOf(dimension)), state.address.end(),
            State::Address::Edge);
  if (!is_contained(state.address, State::Address::Border)) state.border = State::Border::Transparent;
  return state;
}

/// Nothing unless every device can add it.
std::optional<std::vector<int32_t>> constantOffset(const TextureAccess &access, uint32_t axes) {
  const auto *vector = dyn_cast<Constant>(access.operand(Sampling::Offset));
  std::vector<int32_t> offset;
  for (uint32_t axis = 0; axis < axes; ++axis) {
    const auto *lane = vector ? dyn_cast_or_null<ConstantInt>(vector->getAggregateElement(axis)) : nullptr;
    if (!lane || lane->getSExtValue() < minTexelOffset || lane->getSExtValue() > maxTexelOffset) return std::nullopt;
    offset.push_back(static_cast<int32_t>(lane->getSExtValue()));
  }
  if (all_of(offset, std::logical_not())) offset.clear();
  return offset;
}

/// Nothing if a gather chooses it at run time.
std::optional<uint32_t> constantChannel(const TextureAccess &access, TexelKind kind) {
  if (access.primitive.op != Op::Gather) return 0;
  const auto *channel = dyn_cast<ConstantInt>(access.operand(Sampling::Last));
  if (!channel || (kind == TexelKind::Depth && !channel->isZero())) return std::nullopt;
  return channel->getZExtValue() % 4;
}

bool isInteger(TexelKind kind) { return kind == TexelKind::Signed || kind == TexelKind::Unsigned; }

} // namespace

SamplingPlanner::SamplingPlanner(Context &context)
    : context(context), arguments(context.signature.arguments), placements(context.layout.placements) {}

bool SamplingPlanner::mayHaveWideFloats(uint32_t texture) const {
  const std::optional<TexelFormat> &format = placements[texture].texture().type.format;
  return format ? format->bits == 32 : !arguments[texture].texture().isFilterable;
}

bool SamplingPlanner::canFilter(uint32_t texture) const {
  const TextureType &type = placements[texture].texture().type;
  if (type.kind != TexelKind::Float) return false;
  if (mayHaveWideFloats(texture)) return context.target.has(Feature::Filter32);
  return !type.format || type.format->bits == 8 || type.format->number == TexelFormat::Number::Float;
}

bool SamplingPlanner::deviceHas(const State &state, const TextureAccess &access) const {
  if (samplerKindOf(state) == SamplerKind::Filtering && !canFilter(access.texture)) return false;
  if (!context.target.hasBorderColors && is_contained(state.address, State::Address::Border)) return false;
  // Dividing by the size may round to the next texel, which only a linear filter hides.
  const bool isLinear = std::min(state.magnify, state.minify) == State::Filter::Linear;
  return !state.inPixels || (isLinear && access.primitive.op != Op::SampleGradient);
}

void SamplingPlanner::warnOfOffset(const TextureAccess &access) {
  if (std::exchange(hasWarnedOfOffset, true)) return;
  const SourcePosition position = ir::userPositionOf(*access.call);
  context.diagnostics.warning(position.line ? position : context.signature.position,
                              "SwiftShader misplaces a constant offset if the sampler mixes two levels; give it modes "
                              "without anisotropy by --sampler, or leave level_offsets out of --quirks");
}

SamplingPlan SamplingPlanner::plan(const TextureAccess &access) {
  const Op op = *access.primitive.op;
  const TextureType &type = placements[access.texture].texture().type;
  std::optional<State> state = access.sampler.state;
  if (state) state = essenceOf(*state, op, type.dimension);
  if (state && comparesDepth(op) && state->compare == State::Compare::None)
    return ir::Unsupported{"this sampler does not compare", "give it a comparison, such as UNPOINT_LESS"};
  if (isCube(type.dimension)) return planForCube(access, state);
  if (!access.primitive.routine.empty()) return EmulatedSampling();

  const auto offset = constantOffset(access, axesOf(type.dimension));
  const std::optional<uint32_t> channel = constantChannel(access, *type.kind);
  // WGSL samples no integers, and depths only in part.
  const bool suitsTexels = comparesDepth(op) || type.kind == TexelKind::Float;
  const bool suitsSampler =
      state ? deviceHas(*state, access) : access.sampler.argument && (comparesDepth(op) || canFilter(access.texture));
  if (!offset || !channel || !suitsTexels || !suitsSampler) return EmulatedSampling();
  if (gathers(op) && !(offset->empty() ? context.target.hasGather : context.target.hasGatherOffsets))
    return EmulatedSampling();
  const bool mayMixLevels = state ? state->mipmap == State::Mipmap::Linear : !gathers(op);
  if (mayMixLevels && !offset->empty() && context.target.has(Quirk::LevelOffsets)) {
    // The shader's own filter is not anisotropic, and the host's sampler may be.
    if (context.target.isDeviceAtHand || (state && state->anisotropy <= 1)) return EmulatedSampling();
    warnOfOffset(access);
  }
  return onDevice(access, state, {.dividesBySize = state && state->inPixels, .offset = *offset, .channel = *channel});
}

/// The shader cannot read a cube's texels, so there is nothing to fall back on.
SamplingPlan SamplingPlanner::planForCube(const TextureAccess &access, const std::optional<State> &state) {
  const Op op = *access.primitive.op;
  const Argument &cube = arguments[access.texture];
  const TexelKind kind = *placements[access.texture].texture().type.kind;
  const auto refuse = [&](std::string_view how, std::string advice = {}) {
    return ir::Unsupported{concat("the cube '", cube.name, "' cannot be sampled ", how), std::move(advice)};
  };
  if (!access.primitive.routine.empty())
    return refuse(comparesDepth(op) ? "for a comparison at a level other than 0" : "for its level alone");
  const std::optional<uint32_t> channel = constantChannel(access, kind);
  if (!channel) return refuse("for a channel that is not constant, or that it lacks");
  if (gathers(op) && !context.target.hasGather)
    return refuse(concat("by a gather, which the ", context.target.name, " target lacks"));
  if (isInteger(kind)) return refuse("because it holds integers", "read its faces instead");
  if (kind == TexelKind::Depth && op == Op::SampleGradient) return refuse("with gradients, because it holds depths");
  if (kind == TexelKind::Depth && op == Op::SampleBias && !access.hasNoBias())
    return refuse("with a bias, because it holds depths");
  if (!state && !access.sampler.argument) return refuse("with a sampler that is neither a constant nor a parameter");
  if (state && state->inPixels) return refuse("in pixels");
  if (state && !deviceHas(*state, access))
    return refuse("with a linear filter in its format", kind == TexelKind::Depth ? "" : "allow --features filter32");
  if (!state && !comparesDepth(op) && !canFilter(access.texture)) {
    SamplerKind &wanted = placements[*access.sampler.argument].sampler().kind;
    if (wanted == SamplerKind::Filtering) wanted = SamplerKind::NonFiltering;
  }
  return onDevice(access, state, {.channel = *channel});
}

SamplingPlan SamplingPlanner::onDevice(const TextureAccess &access, std::optional<State> state,
                                       DeviceSampling sampling) {
  const bool compares = comparesDepth(*access.primitive.op);
  if (state) {
    state->inPixels = false;
    sampling.sampler = addConstant(portable(*state));
  } else {
    sampling.sampler = *access.sampler.argument;
    if (placements[sampling.sampler].sampler().kind == SamplerKind::Comparison && !compares)
      return ir::Unsupported{
          concat('\'', arguments[sampling.sampler].name, "' compares depths elsewhere, so it cannot sample here"),
          "pass a second sampler"};
  }
  if (compares || !canFilter(access.texture) || (state && samplerKindOf(*state) != SamplerKind::Filtering))
    return sampling;
  placements[access.texture].texture().isFiltered = true;
  if (mayHaveWideFloats(access.texture)) context.layout.features.add(Feature::Filter32);
  return sampling;
}

uint32_t SamplingPlanner::addConstant(const State &state) {
  std::vector<ConstantSampler> &samplers = context.layout.samplers;
  const size_t index = std::ranges::find(samplers, state, &ConstantSampler::state) - samplers.begin();
  if (index == samplers.size()) {
    samplers.push_back({.state = state});
    context.resources.emplace_back(ir::Resource::Kind::Sampler, index);
  }
  return arguments.size() + index;
}

} // namespace unpoint::lower
