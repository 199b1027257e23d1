#include "lower/autodiff/probe.h"

#include "lower/autodiff/forward.h"
#include "lower/autodiff/pieces.h"

#include <llvm/ADT/SmallVectorExtras.h>

using namespace llvm;

namespace unpoint::lower::autodiff {
namespace {

using Kind = Step::Kind;

class Probe {
public:
  Probe(const Kernel &kernel, const Lanes &lanes, Shadows &own, Emitter &emitter)
      : kernel(kernel), lanes(lanes), own(own), emitter(emitter), builder(emitter.builder) {}

  /// The probe's version of a step, if it has one.
  std::optional<Step> translate(const Step &step) {
    if (step.kind == Kind::Wait || (step.kind == Kind::ExpectZero && !step.isForProbe)) return std::nullopt;
    Step copy = {.kind = step.kind, .at = step.at, .next = step.next, .result = step.result};
    for (const Term &term : step.terms) copy.terms.push_back({.node = term.node, .condition = term.condition});
    if (step.kind == Kind::Sum) std::tie(copy.exchange, copy.sourceLane) = std::pair(step.exchange, step.sourceLane);
    if (!step.place.pointer) return copy;

    emitter.moveTo(*step.next, step.at);
    const Touch &touch = *kernel.accesses.at(*step.at);
    const auto mixed = filter_to_vector<2>(touch.regions, [&](const Region *region) { return needsShadow(*region); });
    if (!mixed.empty())
      copy.place = step.kind == Kind::ExpectZero ? placeOfCut(touch, mixed, lanes, own, builder)
                                                 : placeOfLane(touch, mixed, laneOf(step), lanes, own, builder);
    if (step.kind == Kind::Store || step.kind == Kind::Accumulate)
      return copy.place.pointer ? std::optional(copy) : std::nullopt;
    copy.isOne = findsInput(touch, step.result.bit / 8);
    return copy;
  }

private:
  static Lane laneOf(const Step &step) { return {step.result.bit, step.result.type}; }

  bool needsShadow(const Region &region) const {
    return region.isWritable() && region.memory != ir::Memory::Buffer && lanes.holdsFloats(region) &&
           !lanes.holdsOnlyFloats(region);
  }

  /// Whether the access finds a float that may have a derivative, in memory for which the probe has no shadow.
  Value *findsInput(const Touch &touch, unsigned byte) {
    Value *finds = builder.getFalse();
    for (const Region *region : touch.regions) {
      const bool hasNone =
          (region->memory == ir::Memory::Buffer || !region->isWritable()) && !kernel.accesses.roleOf(*region).shadow;
      if (hasNone || needsShadow(*region) || !lanes.holdsFloats(*region)) continue;
      Value *isInside = touch.regions.size() > 1 ? pointsInto(touch.pointer, *region, builder) : nullptr;
      finds = builder.CreateOr(finds, both(isInside, isFloatAt(touch, byte, *region), builder));
    }
    return finds;
  }

  Value *isFloatAt(const Touch &touch, unsigned byte, const Region &region) {
    if (lanes.holdsOnlyFloats(region) || touch.type->isFloatingPointTy()) return builder.getTrue();
    const Data &element = kernel.accesses.roleOf(region).argument->data();
    std::map<uint32_t, uint32_t> starts; // of the runs of floats, by their ends
    for (const Field &field : element.fields) {
      if (field.kind != Field::Kind::Float) continue;
      auto before = starts.extract(field.offset);
      starts[field.offset + field.size] = before ? before.mapped() : field.offset;
    }
    if (starts.empty()) return builder.getInt1(isAlsoReadAsFloat(touch, region));
    Value *offset = builder.CreateAdd(offsetInto(touch.pointer, region, builder), builder.getInt32(byte));
    offset = builder.CreateURem(offset, builder.getInt32(element.size()));
    Value *isFloat = builder.getFalse();
    for (const auto [end, start] : starts)
      isFloat = builder.CreateOr(isFloat, builder.CreateICmpULT(builder.CreateSub(offset, builder.getInt32(start)),
                                                                builder.getInt32(end - start)));
    return isFloat;
  }

  /// In a buffer whose type declares no floats, only their use shows them.
  bool isAlsoReadAsFloat(const Touch &touch, const Region &region) const {
    const auto isFloat = [](const Value *value) {
      return isa<BitCastInst, LoadInst>(value) && value->getType()->isFloatingPointTy();
    };
    return any_of(touch.at->users(), isFloat) || any_of(kernel.accesses.readersOf(region), [&](const Touch *reader) {
             return reader->pointer == touch.pointer && isFloat(reader->at);
           });
  }

  const Kernel &kernel;
  const Lanes &lanes;
  Shadows &own;
  Emitter &emitter;
  IRBuilder<> &builder;
};

} // namespace

void addProbe(const Kernel &kernel, const Lanes &lanes, LinearProgram &program, Shadows &own, Emitter &emitter) {
  const auto isForProbe = [](const Step &step) { return step.isForProbe; };
  if (none_of(program.steps, isForProbe)) return;
  Probe probe(kernel, lanes, own, emitter);
  LinearProgram checks = {.merges = program.merges};
  for (const Step &step : program.steps)
    if (std::optional<Step> copy = probe.translate(step)) checks.steps.push_back(std::move(*copy));
  std::erase_if(program.steps, isForProbe);
  addTangents(checks, emitter);
}

} // namespace unpoint::lower::autodiff
