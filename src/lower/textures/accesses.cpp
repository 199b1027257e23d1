#include "lower/textures/accesses.h"

#include "ir/markers.h"
#include "ir/operations.h"
#include "ir/reachable.h"
#include "lower/analysis/points_to.h"
#include "lower/textures/gradients.h"
#include "lower/textures/handles.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

constexpr unsigned wordBytes = 4;
constexpr auto samplerPosition = static_cast<unsigned>(Sampling::Sampler);

/// Finds the words of a sampler that is constant, or is a local that only ever gets one constant value.
class FixedSampler {
public:
  explicit FixedSampler(const DataLayout &layout) : layout(layout) {}

  std::optional<SamplerWords> wordsAt(Value &address) {
    auto *constant = dyn_cast<Constant>(&address);
    const bool isFixed =
        constant ? record(*constant, 0, sizeof(SamplerWords)) : isa<AllocaInst>(address) && follow(address, 0);
    if (!isFixed || is_contained(words, std::nullopt)) return std::nullopt;
    return SamplerWords{*words[0], *words[1], *words[2]};
  }

private:
  /// Takes `bytes` of the constant memory at `source`, or of `source` itself if that is no address.
  bool record(Constant &source, uint64_t offset, uint64_t bytes) {
    if (offset % wordBytes || bytes % wordBytes || offset + bytes > sizeof(SamplerWords)) return false;
    Type *word = Type::getInt32Ty(source.getContext());
    for (uint64_t at = 0; at < bytes; at += wordBytes) {
      const auto *bits = dyn_cast_or_null<ConstantInt>(
          source.getType()->isPointerTy()
              ? ConstantFoldLoadFromConstPtr(&source, word, APInt(layout.getIndexTypeSizeInBits(source.getType()), at),
                                             layout)
              : ConstantFoldLoadFromConst(&source, word, APInt(64, at), layout));
      std::optional<uint32_t> &known = words[(offset + at) / wordBytes];
      if (!bits || (known && *known != bits->getZExtValue())) return false;
      known = bits->getZExtValue();
    }
    return true;
  }

  bool follow(Value &pointer, uint64_t offset) {
    return all_of(pointer.uses(), [&](Use &use) { return keepsItConstant(use, offset); });
  }

  bool keepsItConstant(Use &use, uint64_t offset) {
    User *user = use.getUser();
    if (auto *step = dyn_cast<GetElementPtrInst>(user)) {
      APInt distance(layout.getIndexTypeSizeInBits(step->getType()), 0);
      return step->accumulateConstantOffset(layout, distance) && follow(*step, offset + distance.getZExtValue());
    }
    if (auto *store = dyn_cast<StoreInst>(user)) {
      auto *value = dyn_cast<ConstantData>(store->getValueOperand());
      return value && !value->getType()->isPointerTy() &&
             record(*value, offset, layout.getTypeStoreSize(value->getType()));
    }
    if (auto *copy = dyn_cast<MemTransferInst>(user); copy && &use == &copy->getRawDestUse()) {
      auto *source = dyn_cast<Constant>(copy->getRawSource());
      const auto *length = dyn_cast<ConstantInt>(copy->getLength());
      return source && length && record(*source, offset, length->getZExtValue());
    }
    const auto *call = dyn_cast<CallInst>(user);
    return isa<LoadInst, ICmpInst, MemTransferInst, LifetimeIntrinsic>(user) ||
           (call && call->getCalledFunction() && primitiveOf(*call->getCalledFunction()));
  }

  const DataLayout &layout;
  std::array<std::optional<uint32_t>, SamplerWords().size()> words;
};

template <class Known> struct Candidate {
  Value *address; ///< null for the last resort, which needs no test
  Known known;
};

struct Site {
  CallInst *call;
  Primitive primitive;
  SmallVector<Candidate<uint32_t>, 1> textures;
  bool mayBeFromHost = false; ///< the texture may be whatever the host stored in a buffer
  SmallVector<Candidate<KnownSampler>, 1> samplers;
  std::string error; ///< counts if there are no candidates
};

class Resolver {
public:
  Resolver(Module &module, Context &context)
      : module(module), signature(context.signature), layout(context.layout), analyses(context.analyses) {}

  Site survey(CallInst &call, const Primitive &primitive) {
    Site site{.call = &call, .primitive = primitive, .error = "this is no texture parameter of the kernel"};
    for (Value *object : objectsOf(*call.getArgOperand(0))) {
      site.mayBeFromHost |= ir::memoryOf(*object) == ir::Memory::Buffer;
      const std::optional<uint32_t> index = argumentOfHandle(*object);
      if (!index || signature.arguments[*index].kind() != Argument::Kind::Texture) continue;
      // The analysis may offer a texture that never arrives, so one that does not suit is no error yet.
      if (std::string error = objectionTo(primitive, *index); !error.empty())
        site.error = std::move(error);
      else
        site.textures.push_back({object, *index});
    }
    if (primitive.samples())
      findSamplers(site);
    else
      site.samplers.emplace_back();
    return site;
  }

private:
  SmallVector<Value *, 4> objectsOf(Value &pointer) {
    if (Value *object = pointer.stripPointerCasts(); isa<GlobalVariable, AllocaInst>(object)) return {object};
    const PointsTo &pointsTo = analyses.pointsTo(module);
    return to_vector<4>(map_range(pointsTo.regionsOf(pointer), [](const Region *region) { return region->object; }));
  }

  std::string objectionTo(const Primitive &primitive, uint32_t texture) const {
    const Argument &argument = signature.arguments[texture];
    const TextureType &type = layout.placements[texture].texture().type;
    if (!suits(primitive.kind, type.kind))
      return concat('\'', argument.name, "' holds ", nameOf(*type.kind), " texels, not ", nameOf(*primitive.kind));
    const std::string_view obstacle = primitive.op ? obstacleTo(*primitive.op, type) : "";
    return obstacle.empty() ? "" : concat('\'', argument.name, "': a texture that ", obstacle);
  }

  /// Nothing if the sampler at this address is not known at compile time.
  std::optional<KnownSampler> samplerAt(Value &address) const {
    if (const std::optional<uint32_t> index = argumentOfHandle(address))
      return signature.arguments[*index].kind() == Argument::Kind::Sampler ? std::optional(KnownSampler{index})
                                                                           : std::nullopt;
    const std::optional<SamplerWords> words = FixedSampler(module.getDataLayout()).wordsAt(address);
    const std::optional<SamplerState> state = words ? unpackSampler(*words) : std::nullopt;
    return state ? std::optional(KnownSampler{.state = state}) : std::nullopt;
  }

  /// Whether a pointer to a sampler in this object can only be the object's own address.
  bool holdsOneSampler(const Value &object) const {
    const auto *variable = dyn_cast<GlobalVariable>(&object);
    return variable && variable->getValueType()->isSized() &&
           module.getDataLayout().getTypeAllocSize(variable->getValueType()) == sizeof(SamplerWords);
  }

  void findSamplers(Site &site) {
    Value &pointer = *site.call->getArgOperand(samplerPosition);
    if (const std::optional<KnownSampler> known = samplerAt(*pointer.stripPointerCasts()))
      return site.samplers.push_back({nullptr, *known});
    bool hasOthers = false;
    for (Value *object : objectsOf(pointer)) {
      const std::optional<KnownSampler> known = holdsOneSampler(*object) ? samplerAt(*object) : std::nullopt;
      if (known) site.samplers.push_back({object, *known});
      hasOthers |= !known && !argumentOfHandle(*object);
    }
    if (hasOthers) site.samplers.emplace_back();
    if (site.samplers.empty() && !site.textures.empty()) site.error = "this is no sampler";
  }

  Module &module;
  const Signature &signature;
  const Layout &layout;
  AnalysisCache &analyses;
};

/// Puts a copy of the call, for when its argument is `address`, before the original, which keeps the other cases.
/// Both run if the call needs its whole quad, whose pixels may make different choices.
CallInst *splitOff(CallInst &call, unsigned position, Value *address) {
  IRBuilder<> builder(&call);
  Value *given = call.getArgOperand(position);
  Value *isIt = builder.CreateICmpEQ(given, builder.CreateAddrSpaceCast(address, given->getType()));
  auto *copy = cast<CallInst>(call.clone());
  if (primitiveOf(*call.getCalledFunction())->hasImplicitLevel()) {
    copy->insertBefore(call.getIterator());
    SelectInst *result = SelectInst::Create(isIt, copy, copy, "", std::next(call.getIterator()));
    call.replaceAllUsesWith(result);
    result->setFalseValue(&call);
    return copy;
  }
  Instruction *ifSo = nullptr;
  Instruction *ifNot = nullptr;
  SplitBlockAndInsertIfThenElse(isIt, call.getIterator(), &ifSo, &ifNot);
  copy->insertBefore(ifSo->getIterator());
  if (call.getType()->isVoidTy()) {
    call.moveBefore(ifNot->getIterator());
    return copy;
  }
  PHINode *result = PHINode::Create(call.getType(), 2, "", call.getIterator());
  call.replaceAllUsesWith(result);
  call.moveBefore(ifNot->getIterator());
  result->addIncoming(copy, copy->getParent());
  result->addIncoming(&call, call.getParent());
  return copy;
}

/// With gradients that are taken before the choice, only the chosen texture need be sampled. Depths take none.
void takeGradients(Site &site, const Signature &signature) {
  uint32_t lanes = 0;
  for (const Candidate<uint32_t> &candidate : site.textures) {
    const TextureType &type = signature.arguments[candidate.known].texture().type;
    if (type.kind == TexelKind::Depth) return;
    lanes = std::max(lanes, coordinatesOf(type.dimension));
  }
  CallInst &call = *site.call;
  IRBuilder<> builder(&call);
  SmallVector<Value *> arguments(call.args());
  Value *bias = arguments.pop_back_val();
  const bool isBiased = !isa<Constant>(bias) || !cast<Constant>(bias)->isZeroValue();
  Value *scale = isBiased ? ir::callOperation(builder, Op::Exp2, builder.getFloatTy(), {bias}) : nullptr;
  for (Value *change : gradientsOf(builder, arguments[static_cast<unsigned>(Sampling::At)], lanes))
    arguments.push_back(scale ? builder.CreateFMul(change, builder.CreateVectorSplat(4, scale)) : change);
  const auto types = to_vector(map_range(arguments, [](const Value *value) { return value->getType(); }));
  site.primitive.op = Op::SampleGradient;
  site.call = builder.CreateCall(
      call.getModule()->getOrInsertFunction(concat("unpoint_sample_gradient_", nameOf(*site.primitive.kind)),
                                            FunctionType::get(call.getType(), types, false)),
      arguments);
  site.call->takeName(&call);
  call.replaceAllUsesWith(site.call);
  call.eraseFromParent();
}

/// Without this, the last candidate would stand in for a texture that is none of them.
void trapOnOtherTextures(const Site &site) {
  IRBuilder<> builder(site.call);
  Value *given = site.call->getArgOperand(0);
  Value *isOther = builder.getTrue();
  for (const Candidate<uint32_t> &texture : site.textures)
    isOther = builder.CreateAnd(builder.CreateICmpNE(given, texture.address), isOther);
  ir::markTrapIf(builder, isOther, "this is no texture parameter of the kernel");
}

/// Calls `visit(call, known)` with a call for each candidate.
template <class Candidates, class Visit>
void forEachCandidate(CallInst &call, unsigned position, const Candidates &candidates, Visit visit) {
  for (const auto &candidate : candidates) {
    CallInst &own = &candidate == &candidates.back() ? call : *splitOff(call, position, candidate.address);
    if (candidate.address)
      own.setArgOperand(position, ConstantExpr::getPointerCast(cast<Constant>(candidate.address),
                                                               own.getArgOperand(position)->getType()));
    visit(own, candidate.known);
  }
}

} // namespace

std::vector<TextureAccess> resolveTextureAccesses(Module &module, Context &context) {
  if (none_of(module, [](const Function &function) { return primitiveOf(function).has_value(); })) return {};
  const Signature &signature = context.signature;
  Resolver resolver(module, context);
  std::vector<Site> sites;
  for (CallInst *call : ir::instructionsOf<CallInst>(module))
    if (const Function *callee = call->getCalledFunction())
      if (const std::optional<Primitive> primitive = primitiveOf(*callee))
        sites.push_back(resolver.survey(*call, *primitive));

  std::vector<TextureAccess> accesses;
  for (Site &site : sites) {
    if (site.textures.empty() || site.samplers.empty()) {
      ir::replaceWithUnsupported(*site.call, {site.error});
      continue;
    }
    if (site.primitive.op == Op::SampleBias && site.textures.size() * site.samplers.size() > 1)
      takeGradients(site, signature);
    if (site.mayBeFromHost) trapOnOtherTextures(site);
    forEachCandidate(*site.call, 0, site.textures, [&](CallInst &onTexture, uint32_t texture) {
      forEachCandidate(onTexture, samplerPosition, site.samplers, [&](CallInst &call, const KnownSampler &sampler) {
        accesses.push_back({&call, site.primitive, texture, sampler});
      });
    });
  }
  return accesses;
}

} // namespace unpoint::lower
