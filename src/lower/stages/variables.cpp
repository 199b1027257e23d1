#include "lower/stages/variables.h"

#include "core/stages.h"
#include "ir/operations.h"
#include "ir/reachable.h"

#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace unpoint::lower {
namespace {

using Values = SmallVector<Value *, 4>;

constexpr uint32_t laneBytes = 4;
constexpr Align memoryAlignment = Align::Constant<16>();

uint32_t scalarsOf(const StageVariable &variable) { return variable.lanes * variable.count; }

Type *laneType(IRBuilderBase &builder, const StageVariable &variable) {
  return holdsIntegers(variable) ? builder.getInt32Ty() : builder.getFloatTy();
}

uint32_t indexOf(const CallInst &call) { return cast<ConstantInt>(call.getArgOperand(0))->getZExtValue(); }

Values readInput(IRBuilderBase &builder, const Layout &layout, uint32_t index) {
  const StageVariable &input = layout.inputs[index];
  Type *type = laneType(builder, input);
  if (input.lanes > 1) type = StructType::get(builder.getContext(), SmallVector<Type *>(input.lanes, type));
  CallInst *call = ir::callOperation(builder, Op::Input, type, {builder.getInt32(index)});
  call->setCannotMerge();
  if (input.lanes == 1) return {call};
  Values lanes;
  for (uint32_t lane = 0; lane < input.lanes; ++lane) lanes.push_back(builder.CreateExtractValue(call, lane));
  return lanes;
}

void writeOutput(IRBuilderBase &builder, uint32_t index, Values lanes) {
  lanes.insert(lanes.begin(), builder.getInt32(index));
  CallInst *call = ir::callOperation(builder, Op::Output, builder.getVoidTy(), lanes);
  call->setCannotMerge();
  call->setOnlyAccessesInaccessibleMemory();
}

/// Where a variable of the compiled entry point lies in the memory of one of the source's.
struct Slice {
  uint32_t index;
  uint32_t parameter;
  uint32_t offset;
  uint32_t stride; ///< from one scalar to the next
};

class Binder {
public:
  Binder(Module &module, Context &context)
      : context(context), signature(context.signature), layout(context.layout), builder(module.getContext()) {}

  void run(Function &stage) {
    if (stage.arg_size() != signature.arguments.size() + signature.inputs.size() + signature.outputs.size())
      internalError("the stage does not match its signature");
    const std::vector<Slice> inputs = split(signature.inputs, layout.inputs, true);
    const std::vector<Slice> outputs = split(signature.outputs, layout.outputs, false);
    if (const std::optional<StageFault> fault = findStageFault(signature.stage, layout.inputs, layout.outputs))
      return context.diagnostics.error(fault->position.line ? fault->position : signature.position, fault->message);
    layout.flipsY = context.options.flipY && abilitiesOf(signature.stage).feedsRasterizer;

    Function &bound = withoutVariables(stage);
    for (const Slice &slice : inputs)
      for (const auto [lane, value] : enumerate(readInput(builder, layout, slice.index)))
        builder.CreateStore(value, addressOf(slice, lane));
    for (BasicBlock &block : bound) {
      if (!isa<ReturnInst>(block.getTerminator())) continue;
      builder.SetInsertPoint(block.getTerminator());
      for (const Slice &slice : outputs) writeOutput(builder, slice.index, loadOutput(slice));
    }
  }

private:
  std::vector<Slice> split(std::span<const StageVariable> declared, std::vector<StageVariable> &variables,
                           bool areInputs) {
    std::vector<Slice> slices;
    for (const StageVariable &whole : declared) {
      const auto parameter = static_cast<uint32_t>(sizes.size());
      const uint32_t stride = whole.stride ? whole.stride : whole.lanes * laneBytes;
      // One beyond the limit is enough to be refused.
      const uint32_t count = std::min(whole.count, maxLocations + 1);
      sizes.push_back(alignTo(uint64_t{stride} * count, memoryAlignment));
      if (isBuiltIn(whole)) {
        const auto earlier = find_if(variables, [&](const StageVariable &other) {
          return areInputs && other.builtIn == whole.builtIn && other.lanes == whole.lanes &&
                 holdsIntegers(other) == holdsIntegers(whole);
        });
        const auto index = static_cast<uint32_t>(earlier - variables.begin());
        slices.push_back({index, parameter, 0, isDistance(whole.builtIn) ? stride : laneBytes});
        if (index == variables.size()) variables.push_back(whole);
        continue;
      }
      for (uint32_t column = 0; column < count; ++column) {
        slices.push_back({static_cast<uint32_t>(variables.size()), parameter, column * stride, laneBytes});
        variables.push_back(columnOf(whole, column));
      }
    }
    return slices;
  }

  static StageVariable columnOf(StageVariable whole, uint32_t column) {
    if (std::exchange(whole.count, 1) == 1) return whole;
    whole.name += concat('[', column, ']');
    if (!whole.link.empty()) whole.link += concat('[', column, ']');
    if (whole.location) *whole.location += column;
    return whole;
  }

  /// Puts zeroed locals in the place of the parameters for inputs and outputs, and leaves the builder after them.
  Function &withoutVariables(Function &stage) {
    if (!stage.use_empty()) {
      ValueToValueMapTy copies;
      Function *callable = CloneFunction(&stage, copies);
      callable->setLinkage(GlobalValue::InternalLinkage);
      stage.replaceAllUsesWith(callable);
    }
    const ArrayRef<Type *> kept = stage.getFunctionType()->params().take_front(signature.arguments.size());
    Function *bound = Function::Create(FunctionType::get(builder.getVoidTy(), kept, false), stage.getLinkage(), "",
                                       stage.getParent());
    bound->splice(bound->begin(), &stage);
    bound->takeName(&stage);
    bound->setSubprogram(stage.getSubprogram());
    builder.SetInsertPoint(bound->getEntryBlock().begin());
    for (const auto [from, to] : zip(stage.args(), bound->args())) from.replaceAllUsesWith(&to);
    for (const auto [parameter, size] : zip_equal(drop_begin(stage.args(), kept.size()), sizes)) {
      AllocaInst *local = builder.CreateAlloca(ArrayType::get(builder.getInt32Ty(), size / laneBytes));
      local->setAlignment(memoryAlignment);
      builder.CreateMemSet(local, builder.getInt8(0), size, memoryAlignment);
      parameter.replaceAllUsesWith(builder.CreateAddrSpaceCast(local, parameter.getType()));
      memory.push_back(local);
    }
    stage.eraseFromParent();
    return *bound;
  }

  Value *addressOf(const Slice &slice, size_t scalar) {
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), memory[slice.parameter],
                                              slice.offset + scalar * slice.stride);
  }

  Values loadOutput(const Slice &slice) {
    const StageVariable &output = layout.outputs[slice.index];
    Values lanes;
    for (uint32_t scalar = 0; scalar < scalarsOf(output); ++scalar)
      lanes.push_back(builder.CreateLoad(laneType(builder, output), addressOf(slice, scalar)));
    if (layout.flipsY && output.builtIn == StageBuiltIn::Position) lanes[1] = builder.CreateFNeg(lanes[1]);
    return lanes;
  }

  Context &context;
  const Signature &signature;
  Layout &layout;
  IRBuilder<> builder;
  std::vector<uint64_t> sizes; ///< of the memory for each of the source's inputs, and then its outputs
  std::vector<AllocaInst *> memory;
};

std::vector<CallInst *> callsOf(Module &module, Op op) {
  std::vector<CallInst *> calls = ir::instructionsOf<CallInst>(module);
  std::erase_if(calls, [&](const CallInst *call) { return ir::operationCalledBy(*call) != op; });
  return calls;
}

/// Attributes stay, since the host describes its vertices by them. Direct3D finds varyings by their order.
void dropUnreadInputs(ArrayRef<CallInst *> reads, Context &context) {
  std::vector<StageVariable> &inputs = context.layout.inputs;
  const bool keepsLocations =
      abilitiesOf(context.signature.stage).readsAttributes || context.target.matchesVaryingsByOrder;
  std::set<uint32_t> read;
  for (const CallInst *call : reads) read.insert(indexOf(*call));
  std::vector<uint32_t> newIndices;
  for (const StageVariable &input : std::exchange(inputs, {})) {
    const bool isKept = (keepsLocations && !isBuiltIn(input)) || read.contains(newIndices.size());
    newIndices.push_back(inputs.size());
    if (isKept) inputs.push_back(input);
  }
  for (CallInst *call : reads)
    call->setArgOperand(0, ConstantInt::get(call->getArgOperand(0)->getType(), newIndices[indexOf(*call)]));
}

/// WebGPU's and Direct3D's points are one pixel wide. Shaders that draw triangles often set a size all the same, so
/// another size is no error.
void dropPointSize(Module &module, Context &context) {
  std::vector<StageVariable> &outputs = context.layout.outputs;
  const auto size = std::ranges::find(outputs, StageBuiltIn::PointSize, &StageVariable::builtIn);
  if (size == outputs.end() || context.target.hasPointSize) return;
  const uint32_t index = size - outputs.begin();
  bool mayBeWider = false;
  for (CallInst *write : callsOf(module, Op::Output)) {
    if (indexOf(*write) > index) {
      write->setArgOperand(0, ConstantInt::get(write->getArgOperand(0)->getType(), indexOf(*write) - 1));
    } else if (indexOf(*write) == index) {
      Value *width = write->getArgOperand(1);
      const auto *constant = dyn_cast<ConstantFP>(width);
      mayBeWider |= constant ? constant->getValueAPF().convertToFloat() > 1 : !isa<UndefValue>(width);
      write->eraseFromParent();
      RecursivelyDeleteTriviallyDeadInstructions(width);
    }
  }
  if (mayBeWider)
    context.diagnostics.warning(
        size->position.line ? size->position : context.signature.position,
        concat("the ", context.target.name, " target draws points one pixel wide, whatever '", size->name, "' is"));
  outputs.erase(size);
}

/// Carries inputs and outputs between the entry point and the functions that it calls, in private variables.
class Relay {
public:
  Relay(Module &module, const Layout &layout) : module(module), layout(layout), builder(module.getContext()) {}

  void relayInputs(ArrayRef<CallInst *> reads) {
    builder.SetInsertPoint(ir::entryOf(module).getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    std::map<uint32_t, Values> copies;
    for (const CallInst *call : reads) {
      const uint32_t index = indexOf(*call);
      if (const auto [copy, isNew] = copies.try_emplace(index); isNew)
        store(copy->second = newCopy(layout.inputs[index]), readInput(builder, layout, index));
    }
    for (CallInst *call : reads) {
      builder.SetInsertPoint(call);
      const Values lanes = load(copies[indexOf(*call)]);
      Value *whole = lanes.size() == 1 ? lanes[0] : PoisonValue::get(call->getType());
      for (uint32_t lane = 0; lanes.size() > 1 && lane < lanes.size(); ++lane)
        whole = builder.CreateInsertValue(whole, lanes[lane], lane);
      call->replaceAllUsesWith(whole);
      call->eraseFromParent();
    }
  }

  void relayOutputs(ArrayRef<CallInst *> writes) {
    std::vector<Values> copies;
    copies.reserve(layout.outputs.size());
    for (const StageVariable &output : layout.outputs) copies.push_back(newCopy(output));
    for (CallInst *call : writes) {
      builder.SetInsertPoint(call);
      store(copies[indexOf(*call)], Values(drop_begin(call->args())));
      call->eraseFromParent();
    }
    for (BasicBlock &block : ir::entryOf(module)) {
      if (!isa<ReturnInst>(block.getTerminator())) continue;
      builder.SetInsertPoint(block.getTerminator());
      for (const auto [index, copy] : enumerate(copies)) writeOutput(builder, index, load(copy));
    }
  }

private:
  Values newCopy(const StageVariable &variable) {
    Type *type = laneType(builder, variable);
    Values copy;
    while (copy.size() < scalarsOf(variable))
      copy.push_back(new GlobalVariable(module, type, false, GlobalValue::InternalLinkage, Constant::getNullValue(type),
                                        variable.name));
    return copy;
  }

  void store(const Values &copy, const Values &lanes) {
    for (const auto [variable, lane] : zip_equal(copy, lanes))
      ir::callOperation(builder, Op::Store, builder.getVoidTy(), {variable, lane});
  }

  Values load(const Values &copy) {
    Values lanes;
    for (Value *variable : copy)
      lanes.push_back(ir::callOperation(builder, Op::Load, cast<GlobalVariable>(variable)->getValueType(), {variable}));
    return lanes;
  }

  Module &module;
  const Layout &layout;
  IRBuilder<> builder;
};

} // namespace

bool bindStageVariables(Module &module, Context &context) {
  if (!draws(context.signature.stage)) return false;
  Binder(module, context).run(ir::entryOf(module));
  return true;
}

bool settleStageVariables(Module &module, Context &context) {
  if (!draws(context.signature.stage)) return false;
  dropPointSize(module, context);
  const std::vector<CallInst *> reads = callsOf(module, Op::Input);
  const std::vector<CallInst *> writes = callsOf(module, Op::Output);
  dropUnreadInputs(reads, context);
  const auto isElsewhere = [&entry = ir::entryOf(module)](const CallInst *call) {
    return call->getFunction() != &entry;
  };
  Relay relay(module, context.layout);
  if (any_of(reads, isElsewhere)) relay.relayInputs(reads);
  if (any_of(writes, isElsewhere)) relay.relayOutputs(writes);
  return true;
}

Value *readSampleMask(IRBuilderBase &builder, Layout &layout) {
  const size_t index =
      std::ranges::find(layout.inputs, StageBuiltIn::SampleMask, &StageVariable::builtIn) - layout.inputs.begin();
  if (index == layout.inputs.size())
    layout.inputs.push_back({.name = "coverage",
                             .type = "unsigned int",
                             .builtIn = StageBuiltIn::SampleMask,
                             .number = StageVariable::Number::Unsigned});
  return readInput(builder, layout, index).front();
}

void clearOutputs(IRBuilderBase &builder, const Layout &layout) {
  for (const auto [index, output] : enumerate(layout.outputs))
    writeOutput(builder, index, Values(scalarsOf(output), Constant::getNullValue(laneType(builder, output))));
}

} // namespace unpoint::lower
