#include "lower/textures/slopes.h"

#include "ir/derivative_marks.h"
#include "ir/markers.h"
#include "lower/stand_ins.h"

using namespace llvm;

namespace unpoint::lower {
namespace {

/// Applies `change` to a float, or to each lane of a vector of them. Its second argument picks that lane of any value.
Value *eachLane(Value *whole, IRBuilderBase &builder, function_ref<Value *(function_ref<Value *(Value *)>)> change) {
  const auto *vector = dyn_cast<FixedVectorType>(whole->getType());
  if (!vector) return change([](Value *scalar) { return scalar; });
  Value *result = PoisonValue::get(whole->getType());
  for (const unsigned lane : seq(vector->getNumElements()))
    result = builder.CreateInsertElement(
        result, change([&](Value *lanes) { return builder.CreateExtractElement(lanes, lane); }), lane);
  return result;
}

bool mayBeAnisotropic(const TextureAccess &access) {
  const std::optional<SamplerState> &state = access.sampler.state;
  return access.primitive.op == Op::SampleGradient && (!state || state->anisotropy > 1);
}

} // namespace

std::optional<TextureAccess> lendSlopeTo(const TextureAccess &access, Context &context) {
  CallInst &call = *access.call;
  IRBuilder<> builder(&call);
  if (isCube(context.layout.placements[access.texture].texture().type.dimension)) return std::nullopt;
  if (mayBeAnisotropic(access)) {
    if (shadowOf(access.texture, context.signature))
      ir::markUnsupported(builder, {"cannot differentiate by a texture through a sampler that may be anisotropic",
                                    "give it modes without anisotropy by --sampler"});
    return std::nullopt;
  }
  TextureAccess copy = access;
  copy.call = builder.Insert(cast<CallInst>(call.clone()));
  // It reads a bound sampler's modes through the handle, which the host has to fill only if that read remains.
  copy.sampler.argument.reset();
  for (Use &operand : call.args())
    if (operand->getType()->isFPOrFPVectorTy() && !isa<Constant>(operand))
      operand = eachLane(operand, builder, [&](auto pick) { return ir::stopGradient(builder, pick(operand.get())); });

  const auto uses = to_vector(make_pointer_range(call.uses()));
  builder.SetInsertPoint(call.getNextNode());
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  Value *result = eachLane(&call, builder, [&](auto pick) {
    Value *sampled = pick(&call);
    return ir::addDerivativeOf(builder, sampled, pick(copy.call));
  });
  for (Use *use : uses) use->set(result);
  return copy;
}

} // namespace unpoint::lower
