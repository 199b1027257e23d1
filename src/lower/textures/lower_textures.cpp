#include "lower/textures/lower_textures.h"

#include "core/word_textures.h"
#include "ir/library.h"
#include "ir/textures.h"
#include "lower/resources.h"
#include "lower/textures/gradients.h"
#include "lower/textures/operations.h"
#include "lower/textures/slopes.h"
#include "lower/textures/types.h"

#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

/// Texels travel as their bits.
void callRoutine(TextureAccess &access, StringRef name, ArrayRef<Value *> arguments) {
  CallInst &call = *access.call;
  IRBuilder<> builder(&call);
  const auto parameters = to_vector(map_range(arguments, [](const Value *value) { return value->getType(); }));
  const bool hasResult = !call.getType()->isVoidTy();
  Type *bits = hasResult ? call.getType()->getWithNewType(builder.getInt32Ty()) : call.getType();
  const FunctionCallee routine = call.getModule()->getOrInsertFunction(concat("unpoint_emulate_", name),
                                                                       FunctionType::get(bits, parameters, false));
  access.call = builder.CreateCall(routine, arguments);
  if (hasResult) call.replaceAllUsesWith(builder.CreateBitCast(access.call, call.getType()));
  call.eraseFromParent();
}

/// Replaces the access's call by one of its routine in guest/textures.
void callSampling(TextureAccess &access, Context &context) {
  CallInst &call = *access.call;
  Module &module = *call.getModule();
  const auto &[argument, state] = access.sampler;
  if (argument || state)
    call.setArgOperand(static_cast<unsigned>(Sampling::Sampler),
                       state ? ir::defineSampler(module, *state)
                             : implicitParameter(module, context, ImplicitParameter::Role::SamplerState, *argument));

  IRBuilder<> builder(&call);
  const TextureType &type = context.layout.placements[access.texture].texture().type;
  SmallVector<Value *> arguments = {builder.getInt32(axesOf(type.dimension)),
                                    builder.getInt32(static_cast<uint32_t>(*type.kind))};
  append_range(arguments, call.args());
  if (access.primitive.hasImplicitLevel())
    append_range(arguments, gradientsOf(builder, access.operand(Sampling::At), axesOf(type.dimension)));
  const StringRef own = access.primitive.routine;
  callRoutine(access, own.empty() ? StringRef(infoOf(*access.primitive.op).name) : own, arguments);
}

/// Likewise for a texel that is stored as words.
void callPacking(TextureAccess &access, Context &context) {
  IRBuilder<> builder(access.call);
  const auto [channels, bits, number] = *context.layout.placements[access.texture].texture().type.format;
  SmallVector<Value *> arguments = {builder.getInt32(channels), builder.getInt32(bits),
                                    builder.getInt32(static_cast<uint32_t>(number))};
  for (Value *argument : access.call->args())
    arguments.push_back(argument->getType()->isVectorTy()
                            ? builder.CreateBitCast(argument, argument->getType()->getWithNewType(builder.getInt32Ty()))
                            : argument);
  callRoutine(access, infoOf(*access.primitive.op).name, arguments);
}

/// Inlining folds the constants, and leaves accesses of the same texture that need no sampler.
void emulate(Module &module, MutableArrayRef<TextureAccess> accesses, Context &context) {
  for (TextureAccess &access : accesses) (access.primitive.samples() ? callSampling : callPacking)(access, context);
  ir::linkLibrary(module, "lib/sampling.bc");
  for (const TextureAccess &access : accesses) {
    Function *routine = access.call->getCalledFunction();
    InlineFunctionInfo inlined;
    if (!InlineFunction(*access.call, inlined).isSuccess()) internalError("cannot inline ", routine->getName());
    for (CallBase *call : inlined.InlinedCallSites)
      if (const std::optional<Primitive> primitive = primitiveOf(*call->getCalledFunction()))
        replaceUnsampled({cast<CallInst>(call), *primitive, access.texture}, context);
    if (routine->use_empty()) routine->eraseFromParent();
  }
}

} // namespace

bool lowerTextures(Module &module, Context &context) {
  std::vector<TextureAccess> accesses = resolveTextureAccesses(module, context);
  settleTextureTypes(accesses, context);
  const bool differentiates = !context.specialization.derivatives.empty();
  SamplingPlanner planner(context);
  std::vector<TextureAccess> emulated;
  for (const TextureAccess &access : accesses) {
    if (!access.primitive.samples()) {
      const bool movesTexel = access.primitive.op == Op::TextureRead || access.primitive.op == Op::TextureWrite;
      if (movesTexel && wordsPerTexel(context.layout.placements[access.texture].texture().type, context.target))
        emulated.push_back(access);
      else
        replaceUnsampled(access, context);
      continue;
    }
    const SamplingPlan plan = planner.plan(access);
    if (const auto *sampling = std::get_if<DeviceSampling>(&plan)) {
      if (const auto lender = differentiates ? lendSlopeTo(access, context) : std::nullopt) emulated.push_back(*lender);
      replaceSampled(access, *sampling, context);
    } else if (const auto *error = std::get_if<ir::Unsupported>(&plan)) {
      ir::replaceWithUnsupported(*access.call, *error);
    } else {
      emulated.push_back(access);
    }
  }
  if (!emulated.empty()) emulate(module, emulated, context);
  context.analyses.invalidate(); // refused calls change the module too
  return !accesses.empty();
}

} // namespace unpoint::lower
